import type { StartFailure } from "../hook/start-failure.js";
import type { Check } from "./check.js";
import { OUTCOMES, ofFailure } from "./shared/consequences.js";
import { caseLaddersOf, ladderOf } from "./shared/ladder.js";
import { couldNotStart, lacksCommand, missingScriptOf, startFailureOf } from "./shared/start.js";
import { callerOf, subjectOf } from "./shared/wording.js";

interface Unstarted {
  /** It read its event first. */
  drained: boolean;
  /** What the hook's own file shows. */
  failure?: StartFailure;
}

export const cannotStart: Check<Unstarted> = {
  drain: true,
  always: true,

  async find(proof) {
    const { settings } = proof;
    const [trial] = await ladderOf(proof);
    if (couldNotStart(trial, settings))
      return [{ trial, drained: false, failure: startFailureOf(settings) ?? missingScriptOf(settings) }];
    const inCases = (await caseLaddersOf(proof)).filter(([small]) => couldNotStart(small, settings));
    return [
      ...(lacksCommand(trial) ? [{ trial, drained: true, isWarning: settings.checks === "drain" }] : []),
      ...inCases.map(([small]) => ({ trial: small, drained: false })),
    ];
  },

  message({ trial, drained, failure }) {
    if (failure !== undefined) return `The hook never ran: ${failure.cause}.`;
    const fate = trial.exitStatus === 126 ? "could not be executed" : "was not found";
    return `${subjectOf(trial)} ${drained ? "ran, then " : ""}ended with status ${trial.exitStatus}: a command that it needs ${fate}.`;
  },

  consequence: ({ trial }, settings) => ofFailure(trial, settings),

  effect({ consequence }, settings) {
    return consequence === "blocks-work"
      ? `${callerOf(settings)} takes the failure for a refusal, so it blocks whatever this event can block.`
      : `${callerOf(settings)} carries on without the hook, so ${OUTCOMES[consequence]}.`;
  },

  fix: ({ failure }) =>
    failure?.fix ??
    "Install what is missing, or correct its path. The hook ran in a scratch folder with a scratch HOME; --cwd, --real-home and --real-env give it yours.",
};
