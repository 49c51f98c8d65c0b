import { OUTCOMES, ofFailure, ofLoss } from "../describe/consequences.js";
import { refusalsOf } from "../explore/explore.js";
import type { Mishap } from "../explore/session/situation.js";
import { isOverLimit } from "../explore/sizes.js";
import { isHeldBack } from "../observe/meaning.js";
import { sourcesOf } from "../observe/setup.js";
import type { Check } from "./check.js";

/** How any finding is told that shows only in a real session. */
export const OF_MISHAP: Omit<Check<Mishap>, "find"> = {
  message: ({ wording, what }) => `${wording.when}, ${what.replace(/\.$/, "")}.`,
  async consequence({ control, trial }, settings) {
    const consequence = isOverLimit(trial, settings)
      ? await ofFailure({ ...trial, exitStatus: null }, settings)
      : await ofLoss({ control, trial }, settings);
    const mayRefuse = refusalsOf(sourcesOf(settings)).length > 0 || (await isHeldBack(control, settings));
    return consequence === "guard-open" && !mayRefuse ? "no-effect" : consequence;
  },
  effect: ({ wording, consequence }) => `${wording.cause}, so ${OUTCOMES[consequence]}.`,
  fix: ({ wording }) => wording.fix,
};
