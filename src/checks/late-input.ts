import { type Loss, ofLoss } from "../describe/consequences.js";
import { callerOf, LEAVES_UNREAD, NODE_READ, wrapIt } from "../describe/phrases.js";
import { lossUnder } from "../explore/confirm.js";
import type { Proof } from "../explore/proof.js";
import { type SizeSeries, seriesOf } from "../explore/sizes.js";
import { delivered, type Scenario } from "../model/scenario.js";
import { differenceOf, lossBetween } from "../observe/difference.js";
import { tooBusy } from "../run/driver/stopwatch.js";
import { LONGEST_WAIT_MS, outlasting } from "../run/pacing.js";
import { isSpoilt, leftUnread, type Trial, takenBy } from "../run/trial.js";
import { shortDeadlineIn } from "../source/numbers.js";
import type { Check } from "./check.js";

const LEAST_WAIT_MS = 150;
const LEAST_GAP_MS = 50;

export const lateInput: Check<Loss> = {
  after: ["unread-stdin"],

  early: (proof, control) =>
    control.bytes === 0 || isSpoilt(control, proof.settings) ? undefined : inPiecesOf(proof, control),
  async find(proof) {
    const { settings } = proof;
    const series = await seriesOf(proof);
    const [control] = series;
    if (control.bytes === 0) return [];
    if (isSpoilt(control, settings)) return proof.skip(LEAVES_UNREAD);
    const inPieces = await proof.run(inPiecesOf(proof, control));
    if ((await lossBetween(control, inPieces, settings)) === undefined) return [];

    const { waitMs } = inPieces.scenario.delivery;
    const late = await proof.run(delivered(control.scenario, { pacing: "late", waitMs }));
    const whenLate = await lossUnder(proof, control, late);
    if (proof.found("unread-stdin")) {
      // Stopping after one read is unread-stdin itself, and so is leaving the event to a child.
      const isAllThatDiffers = proof.fails("unread-stdin")
        ? inPieces.exitStatus === control.exitStatus
        : (await differenceOf(control, inPieces, settings)) === undefined;
      if (whenLate === undefined && isAllThatDiffers) return [];
      const unwatched = delivered(late.scenario, { closeReadEnd: true });
      if (late.exitedDuringPause && (await proof.repeat(unwatched)).writerStatus === 0) return [];
    }
    const loss = whenLate ?? (await lossUnder(proof, control, inPieces));
    if (loss === undefined) return [];
    const trial = whenLate === undefined ? inPieces : late;
    if (trial.handedOverLate) throw tooBusy();
    return [
      { trial, control, loss, explains: trial === late && neverWaits(series, late) ? ["unread-stdin"] : [] },
    ];
  },

  message({ trial, loss }) {
    const { pacing, waitMs = 0 } = trial.scenario.delivery;
    const arrival = pacing === "pieces" ? "in pieces" : `${Math.round(waitMs / 10) / 100} s late`;
    return `The hook works when its event is waiting. When the event comes ${arrival}, ${loss.text}.`;
  },

  consequence: ofLoss,

  effect: (_, settings) =>
    `${callerOf(settings)} writes after it has started the hook, so on a busy machine the hook can miss its event.`,

  fix: (_, settings) => ({
    shell: "Wait for the end of the event, with no short deadline:\n  event=$(cat)",
    node: `Wait for the end of the event; readFileSync does not:\n  ${NODE_READ}`,
    python: "Wait for the end of the event, without select():\n  event = sys.stdin.buffer.read()",
    other: `Read with blocking reads until EOF, or ${wrapIt(settings)}`,
  }),
};

function inPiecesOf({ scripts }: Proof, control: Trial): Scenario {
  const named = Math.min(LONGEST_WAIT_MS, shortDeadlineIn(scripts) * 1.1);
  const waitMs = outlasting(control, Math.max(LEAST_WAIT_MS, named));
  const gapMs = Math.min(LONGEST_WAIT_MS, named + LEAST_GAP_MS);
  return delivered(control.scenario, { pacing: "pieces", waitMs, gapMs });
}

/** A hook that fails on waiting, or only looks whether input is there, also leaves large events behind. */
function neverWaits(series: SizeSeries, late: Trial): boolean {
  return (
    late.exitStatus !== series[0].exitStatus ||
    series.filter(leftUnread).every((trial) => takenBy(trial) === 0)
  );
}
