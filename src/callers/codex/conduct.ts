import { ALLOW } from "../answers.js";
import type { Conduct } from "../conduct.js";
import { readCodexAnswer } from "./answer.js";

export const codexConduct: Conduct = {
  readAnswer: readCodexAnswer,
  combine: (_, answers) => answers.find(({ decision }) => decision !== "allow") ?? ALLOW,
  limitOf: (_, registered) => registered ?? 600,
  spellingsOf: () => ({}),
  dropsUnreadIn: "0.144.1 to 0.145.0",
  writesFirstIn: "up to 0.154.0",
};
