import { USUAL_PIPE_BYTES } from "../model/scenario.js";
import { sizesIn } from "../source/numbers.js";
import type { Script } from "../source/script.js";
import type { Threshold } from "./proof.js";

/** Linux limits each argument or variable, and macOS all of them together. */
const ARGUMENT_LIMIT = process.platform === "darwin" ? 1_048_576 : 131_072;
/** Room for what a hook puts around the event, or takes off it, before passing it on. On macOS, for its environment too. */
const ARGUMENT_SLACK = process.platform === "darwin" ? 32_000 : 1000;
/** Where a reader that leaves early begins to break its writer: a pipe's buffer, and the reader's own. */
const PIPE_RANGE = { from: USUAL_PIPE_BYTES, to: 280_000 };

/** No limit of the system's is met by an event of this size. */
export const BELOW_EVERY_LIMIT = 60_000;

/**
 * A hook may hide its errors, but not that its behaviour turns just where a limit of the system lies.
 * Names that limit, unless the source shows that the hook chose the same size.
 */
export function systemLimitAt(
  threshold: Threshold,
  scripts: readonly Script[],
  pipesSuspect: boolean,
): string | undefined {
  const { bytes, fieldBytes, exact } = threshold;
  // A limit that is meant falls on the same byte every time.
  if (!exact) return "the size where the hook begins to lose a race, as with a pipe that is left early";
  const named = sizesIn(scripts).flatMap((number) => [number, number * 1024]);
  if ([bytes, fieldBytes].some((size) => Math.abs(size - ARGUMENT_LIMIT) <= ARGUMENT_SLACK)) {
    return named.includes(ARGUMENT_LIMIT) ? undefined : "the limit on one argument or variable (E2BIG)";
  }
  const chosen = named.some((number) => number >= bytes * 0.8 && number <= bytes * 1.03);
  const inPipeRange = bytes >= PIPE_RANGE.from && bytes <= PIPE_RANGE.to;
  return pipesSuspect && inPipeRange && !chosen
    ? "the size where a pipe inside the hook fills up"
    : undefined;
}
