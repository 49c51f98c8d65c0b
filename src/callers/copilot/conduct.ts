import { ALLOW } from "../answers.js";
import type { Conduct } from "../conduct.js";
import { readCopilotAnswer } from "./answer.js";

export const copilotConduct: Conduct = {
  readAnswer: readCopilotAnswer,
  combine: (_, answers) => answers.find(({ decision }) => decision !== "allow") ?? ALLOW,
  limitOf: (_, registered) => registered ?? 30,
  spellingsOf: () => ({}),
};
