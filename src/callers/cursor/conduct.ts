import { strictestOf } from "../combine.js";
import type { Conduct } from "../conduct.js";
import { cursorSpellings, readCursorAnswer } from "./answer.js";

export const cursorConduct: Conduct = {
  readAnswer: readCursorAnswer,
  combine: (_, answers) => strictestOf(answers, "all"),
  limitOf: (_, registered) => registered,
  spellingsOf: cursorSpellings,
};
