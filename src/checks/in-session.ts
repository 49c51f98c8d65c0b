import { OUTCOMES, ofFailure, ofLoss } from "../describe/consequences.js";
import type { Mishap } from "../explore/session/situation.js";
import { isOverLimit } from "../explore/sizes.js";
import type { Check } from "./check.js";

/** How any finding is told that shows only in a real session. */
export const OF_MISHAP: Omit<Check<Mishap>, "find"> = {
  message: ({ wording, what }) => `${wording.when}, ${what}.`,
  consequence: ({ control, trial }, settings) =>
    isOverLimit(trial, settings)
      ? ofFailure({ ...trial, exitStatus: null }, settings)
      : ofLoss({ control, trial }, settings),
  effect: ({ wording, consequence }) => `${wording.cause}, so ${OUTCOMES[consequence]}.`,
  fix: ({ wording }) => wording.fix,
};
