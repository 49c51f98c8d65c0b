import { plainPlan } from "../run/pacing.js";
import type { Lab, Run } from "../run/runner.js";
import { grouped } from "../support/numbers.js";

export interface Threshold {
  bytes: number;
  /** The decoded size of the field that grows, in that event. */
  fieldBytes: number;
  /** False where a race decides near it. */
  exact: boolean;
}

const SLOW_RUN_MS = 1500;
const VERIFYING_ROUNDS = 3;

/** Bisecting takes some twenty runs, which is long to wait for a slow hook. */
export function isSlow(run: Run): boolean {
  return run.ownMs - (run.plan.waitMs ?? 0) > SLOW_RUN_MS;
}

/** The smallest event that fails, between a run that passed and a larger one that failed. */
export async function findThreshold(
  lab: Lab,
  [passed, failed]: readonly [Run, Run],
  fails: (run: Run) => boolean | Promise<boolean>,
  guess?: number,
): Promise<Threshold | undefined> {
  if (passed.bytes >= failed.bytes) return undefined;
  const runAt = (bytes: number): Promise<Run> =>
    lab.repeat({
      ...plainPlan(bytes, failed.plan.stdin),
      env: failed.plan.env,
      sandbox: failed.plan.sandbox,
    });
  const guesses = guess === undefined ? [] : [guess, guess - 1];
  let [low, high, smallest] = [passed.bytes, failed.bytes, failed];
  while (high - low > 1) {
    const bytes = guesses.find((size) => size > low && size < high) ?? Math.floor((low + high) / 2);
    const run = await runAt(bytes);
    if (run.timedOut) return undefined;
    if (await fails(run)) [high, smallest] = [bytes, run];
    else low = bytes;
  }
  let exact = true;
  for (let round = 0; round < VERIFYING_ROUNDS && exact; round++) {
    exact = (await fails(await runAt(high))) && !(await fails(await runAt(low)));
  }
  return { bytes: exact ? high : Number(high.toPrecision(2)), fieldBytes: smallest.fieldBytes, exact };
}

/** A sentence for a finding, or nothing. */
export function thresholdText(threshold: Threshold | undefined): string {
  if (threshold === undefined) return "";
  return ` This happens from ${threshold.exact ? "" : "about "}${grouped(threshold.bytes)} bytes.`;
}
