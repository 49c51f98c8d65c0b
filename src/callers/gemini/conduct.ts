import { strictestOf } from "../combine.js";
import type { Conduct } from "../conduct.js";
import { geminiSpellings, readGeminiAnswer } from "./answer.js";

export const geminiConduct: Conduct = {
  readAnswer: readGeminiAnswer,
  combine: (_, answers) => strictestOf(answers, "all"),
  mergesEqual: "first",
  limitOf: (_, registered) => Math.max(0, registered ?? 60),
  spellingsOf: geminiSpellings,
};
