import { ALLOW } from "../answers.js";
import type { Conduct } from "../conduct.js";
import { readAgyAnswer } from "./answer.js";

export const agyConduct: Conduct = {
  readAnswer: readAgyAnswer,
  combine: (_, answers) => answers.find(({ decision }) => decision !== "allow") ?? ALLOW,
  limitOf: (_, registered) => registered ?? 30,
  spellingsOf: () => ({}),
};
