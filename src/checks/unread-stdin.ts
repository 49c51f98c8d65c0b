import { assignmentsOf } from "../report/coverage.js";
import { FITS_ANY_PIPE } from "../run/pacing.js";
import { type Lab, leftUnread, type Run } from "../run/runner.js";
import { grouped } from "../support/numbers.js";
import { type Check, type Fault, stderrOf } from "./check.js";
import { reproduceUnread } from "./shared/reproduce.js";
import { findThreshold, isSlow, thresholdText } from "../prove/narrow.js";

export const unreadStdin: Check = {
  code: "unread-stdin",
  drain: true,
  async run({ lab, ladder }) {
    if (ladder.some(leftUnread)) return [await describeUnread(lab, ladder)];
    const largest = ladder.findLast((run) => !run.timedOut) ?? ladder[0];
    // A hook that left files may leave early once it finds them, as a debounce does.
    if (largest.leftovers.entries === 0) return [];
    const second = await lab.run({ bytes: largest.bytes, stdin: "pipe", pacing: "steady", secondRun: true });
    return leftUnread(second) ? [await describeUnread(lab, [second])] : [];
  },
};

/** One finding for ascending runs of which some left bytes, told by the first that breaks its writer. */
export async function describeUnread(lab: Lab, runs: readonly Run[]): Promise<Fault> {
  const failed = runs.filter(leftUnread) as [Run, ...Run[]];
  for (const run of failed) await witnessWriter(lab, run);
  const run = failed.find(({ record }) => record.writerStatus !== 0) ?? failed.at(-1) ?? failed[0];
  const { writerStatus } = run.record;
  // A hook that stops at a cap also exits during the pause, but would have without it.
  const raced = run.exitedDuringPause && failed.length === 1 && !(await failsUnpaused(lab, run));
  const threshold = raced ? undefined : await findCap(lab, runs, failed[0]);
  const ending = writerStatus === 0 ? `, but ${grouped(run.unreadBytes ?? 0)} bytes were left unread.` : ".";
  return {
    code: "unread-stdin",
    message:
      `${subjectOf(run)} took ${grouped(takenBy(run))} of ${grouped(run.bytes)} bytes` +
      `${raced ? " and exited while the rest was on its way" : ""}; writer exited ${writerStatus}${ending}` +
      thresholdText(threshold),
    fromBytes: threshold?.bytes,
    env: run.record.env,
    reproduce: reproduceUnread(lab, run, raced),
    stderr: stderrOf(run),
  };
}

function subjectOf({ plan }: Run): string {
  if (plan.secondRun) return "On its second run in the same folders, the hook";
  return plan.env === undefined ? "The hook" : `With ${assignmentsOf(plan.env)}, the hook`;
}

function takenBy(run: Run): number {
  return run.bytes - (run.unreadBytes ?? 0);
}

/** Counting keeps the pipe open and so spares the writer. Its real fate takes a run of its own. */
async function witnessWriter(lab: Lab, run: Run): Promise<void> {
  if (run.writerStatus !== 0 || (run.plan.pacing === "ready" && run.bytes <= FITS_ANY_PIPE)) return;
  const { writerStatus } = await lab.repeat({ ...run.plan, closeReadEnd: true });
  run.record.writerStatus = writerStatus ?? run.writerStatus;
}

async function failsUnpaused(lab: Lab, run: Run): Promise<boolean> {
  return (await lab.repeat({ ...run.plan, pacing: "steady" })).unreadBytes === run.unreadBytes;
}

async function findCap(lab: Lab, runs: readonly Run[], failed: Run): ReturnType<typeof findThreshold> {
  const passed = runs[runs.indexOf(failed) - 1];
  if (passed === undefined || passed.timedOut || isSlow(failed)) return undefined;
  return findThreshold(lab, [passed, failed], leftUnread, takenBy(failed) + failed.spareBytes + 1);
}
