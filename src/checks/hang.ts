import { assignmentsOf } from "../report/coverage.js";
import { plainPlan } from "../run/pacing.js";
import type { Lab, Run } from "../run/runner.js";
import { counted } from "../support/numbers.js";
import { type Check, type Fault, stderrOf } from "./check.js";

export const hang: Check = {
  code: "hang",
  drain: true,
  always: true,
  async run({ lab, ladder }) {
    const hung = ladder.find((run) => run.timedOut);
    if (hung === undefined) return [];
    const fault = describeHang(lab, ladder.slice(0, ladder.indexOf(hung) + 1));
    // Only a timeout that the user or the config chose says how slow is too slow.
    if (
      fault.severity !== undefined ||
      lab.settings.timeoutChosen ||
      !(await slowsWithSize(lab, ladder[0], hung))
    ) {
      return [fault];
    }
    return [tooSlow(fault, hung)];
  },
};

export function tooSlow(fault: Fault, hung: Run): Fault {
  const unproven = `it is too slow on ${counted(hung.bytes, "byte")} for the default timeout; choose one`;
  return { ...fault, severity: "warning", unproven };
}

/** A hook that is stuck on a large event is either stuck or quick on a smaller one. A slow one is neither. */
async function slowsWithSize(lab: Lab, baseline: Run, hung: Run): Promise<boolean> {
  const bytes = Math.floor(hung.bytes / 5);
  if (baseline.timedOut || bytes <= baseline.bytes) return false;
  const { timedOut, ownMs } = await lab.run(plainPlan(bytes));
  return !timedOut && ownMs > Math.max(lab.settings.timeoutMs / 50, 2 * baseline.ownMs);
}

/** For ascending runs of which the last timed out. */
export function describeHang({ settings }: Lab, runs: readonly Run[]): Fault {
  const [hung, finished] = runs.toReversed() as [Run, ...Run[]];
  const { env } = hung.record;
  return {
    code: "hang",
    severity:
      finished !== undefined && settings.caller.patient && settings.checks === "all" ? "warning" : undefined,
    message:
      `${env === undefined ? "The" : `With ${assignmentsOf(env)}, the`} hook was still running ` +
      `${settings.timeoutMs / 1000} s after it was sent an event of ${counted(hung.bytes, "byte")}.` +
      (finished === undefined ? "" : ` It finished on ${counted(finished.bytes, "byte")}.`),
    env,
    stderr: stderrOf(hung),
  };
}
