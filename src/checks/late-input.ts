import { shortDeadlineIn } from "../hook/hints/numbers.js";
import { tooBusy } from "../run/driver/stopwatch.js";
import { LONGEST_WAIT_MS, outlasting } from "../run/pacing.js";
import { leftUnread, type Plan, type Run } from "../run/runner.js";
import { type Check, stderrOf } from "./check.js";
import { confirmedFault, faultBetween } from "../prove/confirm.js";
import { differenceOf } from "./shared/difference.js";
import type { Ladder } from "./shared/ladder.js";

const LEAST_WAIT_MS = 150;
const LEAST_GAP_MS = 50;

export const lateInput: Check = {
  code: "late-input",
  async run({ lab, ladder, source, found, fails, isSpoilt }) {
    const [baseline] = ladder;
    if (isSpoilt(baseline) || baseline.bytes === 0) return [];
    const named = Math.min(LONGEST_WAIT_MS, shortDeadlineIn(source) * 1.1);
    const waitMs = outlasting(baseline, Math.max(LEAST_WAIT_MS, named));
    const gapMs = Math.min(LONGEST_WAIT_MS, named + LEAST_GAP_MS);
    const inPieces = await lab.run({ bytes: baseline.bytes, stdin: "pipe", pacing: "pieces", waitMs, gapMs });
    if ((await faultBetween(lab, baseline, inPieces)) === undefined) return [];

    const latePlan: Plan = { bytes: baseline.bytes, stdin: "pipe", pacing: "late", waitMs };
    const late = await lab.run(latePlan);
    const whenLate = await confirmedFault(lab, baseline, late);
    if (found("unread-stdin")) {
      // Stopping after one read is unread-stdin itself, and so is leaving the event to a child.
      const isAllThatDiffers = fails("unread-stdin")
        ? inPieces.exitStatus === baseline.exitStatus
        : (await differenceOf(lab, baseline, inPieces)) === undefined;
      if (whenLate === undefined && isAllThatDiffers) return [];
      if (
        late.exitedDuringPause &&
        (await lab.repeat({ ...latePlan, closeReadEnd: true })).writerStatus === 0
      )
        return [];
    }
    const fault = whenLate ?? (await confirmedFault(lab, baseline, inPieces));
    if (fault === undefined) return [];
    const run = whenLate === undefined ? inPieces : late;
    if (run.handedOverLate) throw tooBusy();
    const arrival = whenLate === undefined ? "in pieces" : `${Math.round(waitMs / 10) / 100} s late`;
    return [
      {
        code: "late-input",
        message: `The hook works when its event is waiting. When the event comes ${arrival}, ${fault.text}.`,
        explains: whenLate !== undefined && neverWaits(ladder, late) ? "unread-stdin" : undefined,
        stderr: stderrOf(run),
      },
    ];
  },
};

/** A hook that fails on waiting, or only looks whether input is there, also leaves large events behind. */
function neverWaits(ladder: Ladder, late: Run): boolean {
  const tookNothing = (run: Run): boolean => run.unreadBytes === run.bytes;
  return late.exitStatus !== ladder[0].exitStatus || ladder.filter(leftUnread).every(tookNothing);
}
