import type { Observation, Trial } from "./driver/launch.js";
import type { Plan } from "./runner.js";

/** One page: what any pipe holds without a reader. */
export const FITS_ANY_PIPE = 4096;
/** Below one second, the shortest idle deadline that a sound hook may set. */
export const LONGEST_WAIT_MS = 900;
export const LEAST_PAUSE_MS = 20;
/** A busy machine stretches a wait as it stretches the hook, but leaves room for its own delays. */
const LONGEST_STRETCHED_MS = 500;

type Times = Pick<Observation, "durationMs" | "ownMs">;

/** A plain trial of this size. A small event waits whole for the hook, so nothing in it can race. */
export function plainPlan(bytes: number, stdin: Plan["stdin"] = "pipe"): Plan {
  return { bytes, stdin, pacing: bytes <= FITS_ANY_PIPE ? "ready" : "steady" };
}

/** A trial that pauses for longer than the hook took when nothing held it up. */
export function pausedPlan(bytes: number, times: Times): Plan {
  return { bytes, stdin: "pipe", pacing: "paused", waitMs: outlasting(times, LEAST_PAUSE_MS) };
}

/** Long enough for a hook that ends by its own clock to end before its event. */
export function outlasting({ durationMs, ownMs }: Times, leastMs: number): number {
  const stretchedMs = Math.min(LONGEST_STRETCHED_MS, leastMs + 1.5 * durationMs);
  return Math.min(LONGEST_WAIT_MS, Math.max(stretchedMs, leastMs + 1.5 * ownMs));
}

export function timingOf(
  plan: Plan,
  bytes: number,
): Pick<Trial, "pauses" | "startWhenWritten" | "holdOutputMs"> {
  const milliseconds = plan.waitMs ?? 0;
  const at = (share: number, ms: number) => ({ afterBytes: Math.floor(bytes * share), milliseconds: ms });
  switch (plan.pacing) {
    case "ready":
      // The user's own event may be larger than the size that was planned.
      return { pauses: [], startWhenWritten: bytes <= FITS_ANY_PIPE };
    case "steady":
      return { pauses: [] };
    case "paused":
      // Late enough in a large event to pass every buffer, so the hook is reading by then.
      return { pauses: [at(0.75, milliseconds)] };
    case "late":
      return { pauses: [at(0, milliseconds)] };
    case "pieces":
      return { pauses: [at(0, milliseconds), at(0.1, 5), at(0.5, plan.gapMs ?? 0)] };
    case "unheard":
      return { pauses: [], holdOutputMs: milliseconds };
  }
}
