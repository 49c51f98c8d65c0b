import { OUTCOMES, withoutHook } from "../describe/consequences.js";
import { callersWith, readItAll, subjectOf } from "../describe/phrases.js";
import { lineToReproduce } from "../describe/reproduce.js";
import { narrow } from "../explore/confirm.js";
import { behindVariables, beyondCaps } from "../explore/drain-guesses.js";
import { guardRulesOf } from "../explore/explore.js";
import type { Proof } from "../explore/proof.js";
import { envSeriesOf, isSlow, type SizeSeries, seriesOf } from "../explore/sizes.js";
import { delivered, FITS_ANY_PIPE, inWorld, isDelayed, sized } from "../model/scenario.js";
import { lastLineOf } from "../model/trace.js";
import { holdsBack } from "../model/values.js";
import { meaningOf } from "../observe/meaning.js";
import { readingLineOf } from "../observe/places.js";
import { couldNotStart } from "../observe/start.js";
import { leftUnread, type Trial, takenBy } from "../run/trial.js";
import { grouped } from "../support/text.js";
import type { Check, Fault } from "./check.js";

interface Unread {
  /** It left while the rest was on its way, and would not have at another pace. */
  raced: boolean;
  /** All that was taken went to a `cat` before the hook, which itself reads nothing. */
  isRelayed?: boolean;
}

const RELAY = /^\s*cat\s*\|/;

export const unreadStdin: Check<Unread> = {
  drain: true,
  after: ["cannot-start", "hang"],

  async find(proof) {
    const series = await seriesOf(proof);
    // A hook that leaves bytes anyway leaves them in every environment.
    if (series.some(leftUnread)) return [await faultIn(proof, series)];
    const others = await otherPaths(proof, series);
    const allSeries = proof.isOrdinary ? await behindVariables(proof, series) : [];
    const faults: Fault<Unread>[] = [];
    for (const trials of [...others, ...allSeries]) faults.push(await faultIn(proof, trials));

    return faults;
  },

  /** One unread byte, seen once in any trial, stands, even if no repeat shows it again. */
  async lastly(proof) {
    const { found, fails } = proof;
    if (found("unread-stdin") || fails("late-input") || fails("socket-stdin") || fails("cannot-start"))
      return [];
    const stray = proof.unreadTrials.find(
      ({ scenario }) =>
        !(scenario.delivery.stdin === "socket" && found("socket-stdin")) &&
        !(isDelayed(scenario) && found("late-input")),
    );
    return stray === undefined ? [] : [await faultIn(proof, [stray])];
  },

  locate: (trace, scripts, { trial }) =>
    (takenBy(trial) > 0 && readingLineOf(trace, scripts)) || lastLineOf(trace),

  message({ trial, raced }, { checks }) {
    const { writerStatus, unreadBytes } = trial;
    if (trial.staysSmall && checks === "all") {
      const test =
        writerStatus === 0 ? "" : ` With that padded to fill a pipe, the writer exited ${writerStatus}.`;
      return `${subjectOf(trial)} ${takenBy(trial) === 0 ? "reads none of" : "does not wait for the end of"} its event.${test}`;
    }
    const ending = writerStatus === 0 ? `, but ${grouped(unreadBytes ?? 0)} bytes were left unread.` : ".";
    return (
      `${subjectOf(trial)} took ${grouped(takenBy(trial))} of ${grouped(trial.bytes)} bytes` +
      `${raced ? " and exited while the rest was on its way" : ""}; writer exited ${writerStatus}${ending}`
    );
  },

  async consequence({ trial, raced, isRelayed }, settings) {
    if (!isRelayed && guardRulesOf(settings).length > 0 && !holdsBack(await meaningOf(trial, settings.event)))
      return "guard-open";
    const { isMeasured, dropsUnreadIn } = settings.caller;
    const hasAllItWants =
      isRelayed || takenBy(trial) === 0 || (trial.staysSmall && (raced || takenBy(trial) >= FITS_ANY_PIPE));
    return isMeasured && dropsUnreadIn === undefined && hasAllItWants ? "none" : withoutHook(settings, trial);
  },

  effect({ trial, consequence }, settings) {
    const { title, isMeasured } = settings.caller;
    const droppers = callersWith(
      settings,
      (caller) => caller.dropsUnreadIn && `${caller.title} ${caller.dropsUnreadIn}`,
    );
    const when = trial.staysSmall
      ? "The event is small, so the write breaks only if the hook has exited by then."
      : "The write breaks once the event outgrows the pipe.";
    if (droppers !== "")
      return `${when} ${droppers} then marks the hook failed and drops its decision, so ${settings.caller.name === "generic" ? "a guard fails open" : OUTCOMES[consequence]}.`;
    if (consequence === "none")
      return `${when} ${title} tolerates that and takes the hook's answer, so nothing is lost.`;
    return isMeasured
      ? `${title} tolerates the broken write, but the hook acts without the rest of its event.`
      : `The hook acts without the rest of its event. What ${title} makes of the broken write has not been measured.`;
  },

  fix: (_, settings) => readItAll(settings),

  reproduce: ({ trial, raced }, settings) => lineToReproduce(trial, raced, settings),
};

/** The other ways through a hook that drains on its usual one, as far as they leave bytes. */
async function otherPaths(proof: Proof, series: SizeSeries): Promise<SizeSeries[]> {
  const largest = series.findLast((trial) => !trial.timedOut) ?? series[0];
  // A hook that left files may leave early once it finds them, as a debounce does.
  const secondRun = inWorld(sized(proof.base, largest.bytes), { secondRun: true });
  const again = delivered(secondRun, { pacing: "steady" });
  const second: SizeSeries[] = largest.leftovers.entries > 0 ? [[await proof.run(again)]] : [];
  const capped = largest === series.at(-1) ? await beyondCaps(proof, largest) : [];
  const given = (await envSeriesOf(proof)).filter(
    (trials) => !trials.some(({ timedOut }) => timedOut) && !couldNotStart(trials[0], proof.settings),
  );
  return [...second, ...capped, ...given].filter((trials) => trials.some(leftUnread));
}

/** One fault for ascending trials of which some left bytes, told by the first that breaks its writer. */
async function faultIn(proof: Proof, trials: SizeSeries): Promise<Fault<Unread>> {
  const failed = trials.filter(leftUnread) as [Trial, ...Trial[]];
  for (const trial of failed) await witnessWriter(proof, trial);
  const trial = failed.find(({ writerStatus }) => writerStatus !== 0) ?? failed.at(-1) ?? failed[0];
  // A hook that stops at a cap also exits during the pause, but would have without it.
  const raced =
    trial.exitedDuringPause &&
    failed.length === 1 &&
    (await proof.repeat(delivered(trial.scenario, { pacing: "steady" }))).unreadBytes !== trial.unreadBytes;
  if (await readsNothingBehindRelay(proof, trial)) return { trial, raced, isRelayed: true };
  const [first] = failed;
  const passed = trials[trials.indexOf(first) - 1];
  if (raced || passed === undefined || passed.timedOut || isSlow(first)) return { trial, raced };
  const threshold = await narrow(proof, passed, first, leftUnread, takenBy(first) + first.spareBytes + 1);
  return { trial, raced, threshold };
}

async function readsNothingBehindRelay({ settings, repeat }: Proof, { scenario }: Trial): Promise<boolean> {
  const { launch } = settings.target;
  if (settings.checks === "drain" || launch.kind !== "shell" || !RELAY.test(launch.line)) return false;
  return takenBy(await repeat(inWorld(scenario, { line: launch.line.replace(RELAY, "") }))) === 0;
}

/** Counting keeps the pipe open and so spares the writer. Its real fate takes a trial of its own. */
async function witnessWriter(proof: Proof, trial: Trial): Promise<void> {
  const fits = trial.scenario.delivery.pacing === "ready" && trial.bytes <= FITS_ANY_PIPE;
  if (trial.writerStatus !== 0 || fits) return;
  trial.writerStatus =
    (await proof.repeat(delivered(trial.scenario, { closeReadEnd: true }))).writerStatus ?? 0;
}
