import { strictestOf } from "../combine.js";
import type { Conduct } from "../conduct.js";
import { agySpellings, readAgyAnswer } from "./answer.js";

export const agyConduct: Conduct = {
  readAnswer: readAgyAnswer,
  combine: (_, answers) => strictestOf(answers, "first"),
  limitOf: (_, registered) => registered ?? 30,
  spellingsOf: agySpellings,
};
