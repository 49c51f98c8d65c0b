import { ALLOW } from "../answers.js";
import type { Conduct } from "../conduct.js";
import { readCursorAnswer } from "./answer.js";

export const cursorConduct: Conduct = {
  readAnswer: readCursorAnswer,
  combine: (_, answers) => answers.find(({ decision }) => decision !== "allow") ?? ALLOW,
  limitOf: (_, registered) => registered ?? undefined,
  spellingsOf: () => ({}),
};
