import type { Lab, Run } from "../probe/lab.js";
import { assignmentsOf } from "../report/coverage.js";
import { counted } from "../text/numbers.js";
import { type Check, type Fault, stderrOf } from "./check.js";

export const hang: Check = {
  drain: true,
  always: true,
  async run({ lab, ladder }) {
    return ladder.some((run) => run.timedOut) ? [describeHang(lab, ladder)] : [];
  },
};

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
