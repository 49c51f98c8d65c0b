// The trials that most checks start from. Each is run once, however many ask for it.

import { FITS_ANY_PIPE, inWorld, sized } from "../model/scenario.js";
import { stepsOf } from "../model/trace.js";
import { couldNotStart } from "../observe/start.js";
import { paused } from "../run/pacing.js";
import { isSpoilt, leftUnread, type Settings, type Setup, type Trial, tolerates } from "../run/trial.js";
import { oncePer } from "../support/maps.js";
import { SHELL_WORDS } from "../support/shell.js";
import { bothOf } from "../support/tasks.js";
import type { Proof } from "./proof.js";

/** Trials on the base scenario's kind of stdin, smallest first. The first is the baseline that others are held against. */
export type SizeSeries = readonly [baseline: Trial, ...larger: Trial[]];

const BASELINE_BYTES = 1000;
const SHORT_LIST_BYTES = 5000;
const SLOW_TRIAL_MS = 1500;

function sizesOf({ sizes, checks }: Settings): readonly number[] {
  return checks === "all" && !sizes.some((bytes) => bytes <= FITS_ANY_PIPE)
    ? [BASELINE_BYTES, ...sizes]
    : sizes;
}

/** The series's first trial, for what need not wait for the others. */
export function baselineOf({ settings, base, run }: Proof): Promise<Trial> {
  return run(sized(base, sizesOf(settings)[0] ?? 0));
}

/** Each size. The last trial pauses, so that a hook that races its writer always loses. */
export async function seriesOf(proof: Proof): Promise<SizeSeries> {
  const { settings, base, run } = proof;
  const [smallest = 0, ...larger] = sizesOf(settings);
  const baseline = await baselineOf(proof);
  const trials: [Trial, ...Trial[]] = [baseline];
  if (baseline.bytes === 0 || settings.isOneRun || isStalled(baseline, settings)) return trials;
  if (larger.length === 0 && leftUnread(baseline)) return trials;

  const rest =
    larger.length === 0 ? [smallest] : (await worksOnEachLine(proof)) ? [SHORT_LIST_BYTES] : larger;
  for (const bytes of rest) {
    const quickest = trials.reduce((best, trial) => (trial.durationMs < best.durationMs ? trial : best));
    const trial = await run(
      bytes === rest.at(-1) ? paused(sized(base, bytes), quickest) : sized(base, bytes),
    );
    trials.push(trial);
    if (trial.timedOut && !tolerates(settings, "hang") && !isPatient(settings)) break;
  }
  return trials;
}

/** It starts programs for each line of git's list, so that a long one would only be slow. */
const worksOnEachLine = oncePer(async (proof: Proof): Promise<boolean> => {
  const { settings, base } = proof;
  if (!isPatient(settings) || !settings.mayGuess || settings.sizesChosen) return false;
  const programsFor = async (bytes: number): Promise<number> =>
    stepsOf((await proof.trace(sized(base, bytes))).trace, "started").filter(
      ({ words }) => !SHELL_WORDS.has(words[0] ?? ""),
    ).length;
  const [few, more] = await bothOf(
    settings.width,
    () => programsFor(BASELINE_BYTES / 2),
    () => programsFor(BASELINE_BYTES),
  );
  if (more > few) proof.note(LONG_LISTS_UNJUDGED);
  return more > few;
});

export const LONG_LISTS_UNJUDGED =
  "the longest lists were not judged: the hook works on each line, which takes too long there";

/** The same sizes on a socket, as far as the hook ends on both. None for a caller that uses pipes, or where the series is on a socket already. */
export async function socketSeriesOf(proof: Proof): Promise<Trial[]> {
  const { settings } = proof;
  const series = await seriesOf(proof);
  const trials: Trial[] = [];
  if (proof.base.delivery.stdin === "socket") return trials;
  if (settings.caller.stdin === "pipe" || settings.checks === "drain" || isStalled(series[0], settings))
    return trials;
  for (const onPipe of series) {
    if (onPipe.timedOut || trials.at(-1)?.timedOut || onPipe.bytes === trials.at(-1)?.bytes) break;
    trials.push(await proof.run(sized(proof.base, onPipe.bytes, "socket")));
  }
  return trials;
}

/** The trials on the kind of stdin that the caller uses, if the hook works there. */
export async function nativeSeriesOf(proof: Proof): Promise<SizeSeries> {
  const usesSocket = proof.settings.caller.stdin === "socket" && !proof.found("socket-stdin");
  const [first, ...larger] = usesSocket ? await socketSeriesOf(proof) : [];
  return first === undefined ? seriesOf(proof) : [first, ...larger];
}

/** A small and a large trial in each environment that the user gave. */
export async function envSeriesOf(proof: Proof): Promise<SizeSeries[]> {
  const { settings, base, run } = proof;
  const series = await seriesOf(proof);
  const ended = series.filter((trial) => !trial.timedOut);
  const largest = ended.at(-1);
  if (!proof.isOrdinary || largest === undefined || isStalled(series[0], settings)) return [];
  if (ended.some((trial) => isSpoilt(trial, settings))) return [];
  const allSeries: SizeSeries[] = [];
  for (const env of settings.envCases) {
    const small = await run(sized(inWorld(base, { env }), series[0].bytes));
    allSeries.push(
      small.timedOut ? [small] : [small, await run(paused(sized(small.scenario, largest.bytes), small))],
    );
  }
  return allSeries;
}

/** The hook never started or never ended, so no further trial can say anything about it. */
export function isStalled(trial: Trial, setup: Setup): boolean {
  return trial.timedOut || couldNotStart(trial, setup);
}

/** The caller waits for good, so a hook that is slow on a large event is slow and not hung. */
export function isPatient({ limitSeconds, checks }: Settings): boolean {
  return limitSeconds === null && checks === "all";
}

/** Narrowing takes some twenty trials, which is long to wait for a slow hook. */
export function isSlow(trial: Trial): boolean {
  return trial.ownMs - (trial.scenario.delivery.waitMs ?? 0) > SLOW_TRIAL_MS;
}

/** A socket costs more for each read, so a hook that needs a fifth of its time on a pipe may just be slow there. */
export function isSlowOnSocket(onPipe: Trial | undefined, onSocket: Trial, { timeoutMs }: Setup): boolean {
  return onSocket.timedOut && (onPipe?.ownMs ?? 0) > timeoutMs / 5;
}

export function isOverLimit({ ownMs, timedOut }: Trial, { limitSeconds, timeoutMs }: Settings): boolean {
  return typeof limitSeconds === "number" && (timedOut ? timeoutMs + 1 : ownMs) > limitSeconds * 1000;
}
