import type { Trial } from "../trial/types.js";
import type { Plan } from "./lab.js";

/** One page: what any pipe holds without a reader. */
export const FITS_ANY_PIPE = 4096;
/** Below one second, the shortest idle deadline that a sound hook may set. */
export const LONGEST_WAIT_MS = 900;
const LEAST_PAUSE_MS = 20;

/** A plain trial of this size. A small event waits whole for the hook, so nothing in it can race. */
export function plainPlan(bytes: number, stdin: Plan["stdin"] = "pipe"): Plan {
  return { bytes, stdin, pacing: bytes <= FITS_ANY_PIPE ? "ready" : "steady" };
}

/** A trial that pauses for longer than the hook took when nothing held it up. */
export function pausedPlan(bytes: number, durationMs: number): Plan {
  return { bytes, stdin: "pipe", pacing: "paused", waitMs: outlasting(durationMs, LEAST_PAUSE_MS) };
}

/** Long enough for a hook that ends by its own clock, after `durationMs`, to end before its event. */
export function outlasting(durationMs: number, leastMs: number): number {
  return Math.min(LONGEST_WAIT_MS, leastMs + 1.5 * durationMs);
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
