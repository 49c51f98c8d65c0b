import { ALLOW } from "../answers.js";
import type { Conduct } from "../conduct.js";
import { readClaudeAnswer } from "./answer.js";

export const claudeConduct: Conduct = {
  readAnswer: readClaudeAnswer,
  combine: (_, answers) => answers.find(({ decision }) => decision !== "allow") ?? ALLOW,
  limitOf: (_, registered) => registered ?? 600,
  spellingsOf: () => ({}),
  outputWaitSeconds: 0.5,
};
