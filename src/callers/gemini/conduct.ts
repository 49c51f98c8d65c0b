import { ALLOW } from "../answers.js";
import type { Conduct } from "../conduct.js";
import { readGeminiAnswer } from "./answer.js";

export const geminiConduct: Conduct = {
  readAnswer: readGeminiAnswer,
  combine: (_, answers) => answers.find(({ decision }) => decision !== "allow") ?? ALLOW,
  limitOf: (_, registered) => registered ?? 60,
  spellingsOf: () => ({}),
};
