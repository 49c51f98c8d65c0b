import { type Lab, leftUnread, type Run } from "../probe/lab.js";
import { FITS_ANY_PIPE } from "../probe/pacing.js";
import { grouped } from "../text/numbers.js";
import { type Check, type Fault, stderrOf } from "./check.js";
import { reproduceUnread } from "./reproduce.js";

export const unreadStdin: Check = {
  code: "unread-stdin",
  drain: true,
  async run({ lab, ladder }) {
    const failed = ladder.filter(leftUnread);
    if (failed.length > 0) return [await describeUnread(lab, failed)];
    const largest = ladder.at(-1) ?? ladder[0];
    // A hook that left files may leave early once it finds them, as a debounce does.
    if (largest.timedOut || largest.leftovers.entries === 0) return [];
    const second = await lab.run({ bytes: largest.bytes, stdin: "pipe", pacing: "steady", secondRun: true });
    return leftUnread(second) ? [await describeUnread(lab, [second])] : [];
  },
};

/** One finding for runs that left bytes, told by the first that breaks its writer. */
export async function describeUnread(lab: Lab, failed: readonly Run[]): Promise<Fault> {
  for (const run of failed) await witnessWriter(lab, run);
  const run = (failed.find(({ record }) => record.writerStatus !== 0) ?? failed.at(-1)) as Run;
  const { writerStatus } = run.record;
  const taken = run.bytes - (run.unreadBytes ?? 0);
  const subject = run.plan.secondRun ? "On its second run in the same folders, the hook" : "The hook";
  // A hook that stops at a cap also exits during the pause, but would have without it.
  const raced = run.exitedDuringPause && failed.length === 1 && !(await failsUnpaused(lab, run));
  const when = raced ? " and exited while the rest was on its way" : "";
  return {
    code: "unread-stdin",
    message:
      `${subject} took ${grouped(taken)} of ${grouped(run.bytes)} bytes${when}; writer exited ${writerStatus}` +
      (writerStatus === 0 ? `, but ${grouped(run.unreadBytes ?? 0)} bytes were left unread.` : "."),
    reproduce: reproduceUnread(lab, run, raced),
    stderr: stderrOf(run),
  };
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
