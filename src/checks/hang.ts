import { OUTCOMES, ofFailure } from "../describe/consequences.js";
import { callerOf, sizeOf, subjectOf } from "../describe/phrases.js";
import type { Proof } from "../explore/proof.js";
import { inLongSession } from "../explore/session/transcripts.js";
import {
  envSeriesOf,
  isOverLimit,
  isPatient,
  isSlowOnSocket,
  LONG_LISTS_UNJUDGED,
  seriesOf,
  socketSeriesOf,
} from "../explore/sizes.js";
import { adviceOn } from "../model/advice.js";
import { sized } from "../model/scenario.js";
import type { Trial } from "../run/trial.js";
import type { Check, Fault } from "./check.js";

interface Hung {
  /** The next smaller trial, if it ended. */
  finished?: Trial;
  /** It ended, but after its caller would have ended it. */
  isOverdue?: true;
}

/** A smaller difference between two runs may be the machine's doing. */
const BEYOND_NOISE_MS = 250;
const GROWTH = 4;

export const hang: Check<Hung> = {
  drain: true,
  always: true,

  async find(proof) {
    const { settings } = proof;
    const series = await seriesOf(proof);
    // A guess may start real work, so only the caller's own limit counts against it.
    if (proof.base.event.guessed) return overdue(proof, series[0]);
    const onSocket = await socketSeriesOf(proof);
    const isOnlySlow = onSocket.some((trial, index) => isSlowOnSocket(series[index], trial, settings));
    const allSeries = [series, ...(isOnlySlow ? [onSocket] : []), ...(await envSeriesOf(proof))];
    const faults: Fault<Hung>[] = [];
    for (const trials of allSeries) {
      const trial = trials.find(({ timedOut }) => timedOut);
      if (trial === undefined) continue;
      const finished = trials[trials.indexOf(trial) - 1];
      if (finished !== undefined && isPatient(settings)) {
        if (await worksThroughList(proof, finished, trial)) proof.note(LONG_LISTS_UNJUDGED);
        else faults.push({ trial, finished, isWarning: true });
      }
      // A commit may well wait for a test run, and git sets no limit.
      else if (!settings.timeoutChosen && settings.caller.worksOnStage?.(settings.event))
        proof.doubt(
          `it was still running after ${settings.timeoutMs / 1000} s; if it is only slow, raise ${adviceOn("timeout", settings)}`,
        );
      // Only a timeout that the user or the config chose says how slow is too slow.
      else if (
        !settings.timeoutChosen &&
        (trials === onSocket || (trials === series && (await slowsWithSize(proof, series[0], trial))))
      ) {
        proof.doubt(`it is too slow on ${sizeOf(trial)} for the default timeout; choose one`);
        faults.push({ trial, finished, isWarning: true });
      } else faults.push({ trial, finished });
    }
    return faults.length > 0 ? faults : overdue(proof, series[0]);
  },

  inSession: async (proof) =>
    (await inLongSession(proof)).filter(({ trial }) => trial.timedOut || isOverLimit(trial, proof.settings)),
  message: ({ trial, finished, isOverdue }, { timeoutMs, limitSeconds, caller, event }) =>
    isOverdue
      ? `The hook takes longer than the ${limitSeconds} s that ${caller.title} gives it on ${event}.`
      : `${subjectOf(trial)} was still running ${timeoutMs / 1000} s after it was sent an event of ${sizeOf(trial)}.` +
        (finished === undefined ? "" : ` It finished on ${sizeOf(finished)}.`),

  consequence({ trial, isOverdue }, settings) {
    const isEnded =
      isOverdue || settings.timeoutMs >= (settings.limitSeconds ?? Number.POSITIVE_INFINITY) * 1000;
    if (settings.handling.isAsync) return "no-effect";
    return isEnded ? ofFailure({ ...trial, exitStatus: null }, settings) : "stalls";
  },

  effect({ consequence }, settings) {
    const { limitSeconds, caller, handling } = settings;
    if (handling.isAsync)
      return `${caller.title} does not wait for an async hook, and may end it before its work is done.`;
    if (limitSeconds === null)
      return `${caller.title} has no timeout, so the command waits as long as the hook runs.`;
    if (consequence !== "stalls")
      return `${caller.title} ends it after ${limitSeconds} s, so ${OUTCOMES[consequence]}.`;
    return `${callerOf(settings)} waits for it${limitSeconds === undefined ? " until its timeout" : `, for up to ${limitSeconds} s`}.`;
  },

  fix({ isOverdue }, settings) {
    if ((settings.limitSeconds ?? 1) < 1) return "Give the hook a longer timeout in its config.";
    if (isOverdue)
      return "End as soon as the answer is out, and detach slow work; or give the hook a longer timeout in its config.";
    const ifSlow = `If the hook is only slow, raise ${adviceOn("timeout", settings)}.`;
    return {
      node: `Clear timers and close servers when the work is done. ${ifSlow}`,
      other: `Detach slow work, and wait for nothing after EOF. ${ifSlow}`,
    };
  },
};

/** By the hook's own time, which a busy machine does not stretch, and three times over. */
async function overdue(proof: Proof, trial: Trial): Promise<Fault<Hung>[]> {
  const { checks, handling } = proof.settings;
  const isLate = async (): Promise<boolean> =>
    isOverLimit(await proof.repeat(trial.scenario), proof.settings);
  if (checks === "drain" || handling.isAsync || !isOverLimit(trial, proof.settings)) return [];
  return (await isLate()) && (await isLate()) ? [{ trial, isOverdue: true }] : [];
}

/** A hook that is stuck on a large event is either stuck or quick on a smaller one. A slow one is neither. */
async function slowsWithSize(proof: Proof, baseline: Trial, hung: Trial): Promise<boolean> {
  const bytes = Math.floor(hung.bytes / 5);
  if (baseline.timedOut || bytes <= baseline.bytes) return false;
  const { timedOut, ownMs } = await proof.run(sized(proof.base, bytes));
  return !timedOut && ownMs > Math.max(proof.settings.timeoutMs / 50, 2 * baseline.ownMs);
}

/** Its time grows with the list twice in a row, at a rate that explains the timeout. One slow run shows nothing. */
async function worksThroughList(proof: Proof, finished: Trial, hung: Trial): Promise<boolean> {
  const withList = (bytes: number): Promise<Trial> => proof.repeat(sized(finished.scenario, bytes));
  const oneLine = await withList(1);
  const workOf = ({ ownMs }: Trial): number => ownMs - oneLine.ownMs;
  const explains = (trial: Trial, { bytes }: Trial): boolean =>
    (workOf(trial) * bytes) / trial.bytes > proof.settings.timeoutMs / 2;
  for (let shorter = finished; ; ) {
    const bytes = GROWTH * shorter.bytes;
    const longer = bytes < hung.bytes ? await withList(bytes) : hung;
    const isWork = workOf(shorter) >= BEYOND_NOISE_MS;
    if (longer.timedOut) return isWork && explains(shorter, longer);
    if (isWork && workOf(longer) >= 2 * workOf(shorter)) return explains(longer, hung);
    shorter = longer;
  }
}
