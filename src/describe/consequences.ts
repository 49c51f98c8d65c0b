import { isGate } from "../callers/caller.js";
import type { Consequence } from "../model/report.js";
import { DECISIONS, type Expectation, holdsBack } from "../model/values.js";
import type { Difference } from "../observe/difference.js";
import { isDenied } from "../observe/meaning.js";
import { lacksCommand } from "../observe/start.js";
import { answerIn, leftUnread, type Setup, type Trial } from "../run/trial.js";

/** Where a hook does not get to do its job at all. */
export function withoutHook({ caller, event, target }: Setup, trial?: Trial): Consequence {
  const isReminder = /^echo (?:'[^'{]*'|"[^"{$`]*")$/.test(target.command);
  return (isGate(caller.roleOf(event)) && !isReminder) || holdsBack(trial?.scenario.event.expect)
    ? "guard-open"
    : "no-effect";
}

/** Where a trial shows the hook failing as a whole. Some callers take that for a refusal. */
export async function ofFailure(trial: Trial, setup: Setup): Promise<Consequence> {
  return (await isDenied(trial, setup)) ? "blocks-work" : withoutHook(setup, trial);
}

/** The evidence of a trial that did worse than its control. */
export interface Loss {
  control: Trial;
  loss: Difference;
}

/** Where a trial does worse than its control. */
export async function ofLoss(both: { control: Trial; trial: Trial }, setup: Setup): Promise<Consequence> {
  const { control, trial } = both;
  const [before, after] = [await answerIn(control, setup), await answerIn(trial, setup)];
  if (after.decision === "deny" && before.decision !== "deny") return "blocks-work";
  if (holdsBack(before.decision) && after.decision === "allow") return "guard-open";
  if (trial.timedOut) return "stalls";
  // On a harmless event a guard that has stopped working looks like one that has nothing to say.
  return lacksCommand(trial) || leftUnread(trial) || trial.stderr.bytes > control.stderr.bytes
    ? withoutHook(setup, trial)
    : "no-effect";
}

/** What comes of it, as a clause that follows "so". */
export const OUTCOMES: Readonly<Record<Consequence, string>> = {
  "guard-open": "what the hook would refuse goes ahead",
  "blocks-work": "what the hook has nothing against is refused",
  stalls: "the caller is kept waiting",
  "no-effect": "the hook has no effect",
  none: "nothing is lost",
};

/** Where another decision is given than the expected one. */
export function ofWrong(expected: Expectation | undefined, given: Expectation): Consequence {
  if (expected === undefined || expected === given)
    return given === "deny" && expected === undefined ? "blocks-work" : "no-effect";
  return DECISIONS.indexOf(given) > DECISIONS.indexOf(expected) ? "guard-open" : "blocks-work";
}
