import { numbersIn } from "../hints/numbers.js";
import { leftUnread, type Run } from "../probe/lab.js";
import { plainPlan } from "../probe/pacing.js";
import { counted } from "../text/numbers.js";
import { type Check, type Evidence, type Fault, nativeRuns, stderrOf } from "./check.js";
import { confirmedFault } from "./confirm.js";
import { type Difference, differenceOf } from "./outcome.js";
import { findThreshold, type Threshold, thresholdText } from "./threshold.js";

/** Linux's limit on one argument or variable. */
const ARGUMENT_LIMIT = 131_072;
/** Where a reader that leaves early begins to break its writer: a pipe's buffer, and the reader's own. */
const PIPE_RANGE = { from: 65_536, to: 280_000 };

export const sizeSensitive: Check = {
  async run(evidence) {
    const { lab, found } = evidence;
    const runs = await nativeRuns(evidence);
    const [baseline] = runs;
    if (baseline === undefined || leftUnread(baseline) || found("late-input")) return [];
    const faults: Fault[] = [];
    for (const [index, run] of runs.entries()) {
      if (run.timedOut || leftUnread(run)) break;
      if (run.bytes <= baseline.bytes) continue;
      const fault = await confirmedFault(lab, baseline, run, plainPlan(run.bytes, run.plan.stdin));
      if (fault === undefined || (found("wrong-decision") && ["decision", "status"].includes(fault.kind)))
        continue;
      // A deliberate limit at one size must not hide a breakage at the next.
      if (faults.length > 0 && !fault.broken) continue;
      faults.push(await describe(evidence, [baseline, runs[index - 1] ?? baseline, run], fault));
      if (faults.at(-1)?.severity === undefined) break;
    }
    return faults.slice(-1);
  },
};

async function describe(
  { lab, source }: Evidence,
  [baseline, passed, run]: [Run, Run, Run],
  fault: Difference,
): Promise<Fault> {
  const shows = async (other: Run): Promise<boolean> =>
    (await differenceOf(lab, baseline, other))?.kind === fault.kind;
  const threshold = await findThreshold(lab, [passed, run], shows);
  const cause =
    fault.broken || threshold === undefined ? undefined : systemLimitAt(threshold, run, baseline, source);
  const deliberate = !fault.broken && cause === undefined;
  return {
    code: "size-sensitive",
    severity: deliberate ? "warning" : undefined,
    message:
      `The hook works on ${counted(baseline.bytes, "byte")}. On ${counted(run.bytes, "byte")}, ${fault.text}.` +
      `${thresholdText(threshold)}${cause === undefined ? "" : ` That is ${cause}.`}`,
    effect: deliberate
      ? "A large event is treated differently. If that is meant, there is nothing to fix."
      : undefined,
    fix: deliberate ? "To say that it is meant, waive this finding: --ignore size-sensitive" : undefined,
    fromBytes: threshold?.bytes,
    stderr: stderrOf(run),
  };
}

/** A hook may hide its errors, but not that its behaviour turns just where the system's limits lie. */
function systemLimitAt(
  threshold: Threshold,
  run: Run,
  baseline: Run,
  source: readonly string[],
): string | undefined {
  const sizes = [threshold.bytes, threshold.fieldBytes];
  const named = source.flatMap(numbersIn).flatMap((number) => [number, number * 1024]);
  if (sizes.some((size) => size > ARGUMENT_LIMIT - 1000 && size <= ARGUMENT_LIMIT + 1000)) {
    return named.includes(ARGUMENT_LIMIT) ? undefined : "the limit on one argument or variable (E2BIG)";
  }
  // A limit that is meant falls on the same byte every time.
  if (!threshold.exact)
    return "where a race inside the hook, such as a pipe that is left early, begins to be lost";
  const explainsItself = run.stderr.bytes > baseline.stderr.bytes || run.stdout.bytes > baseline.stdout.bytes;
  const nearNamed = named.some(
    (number) => number >= threshold.bytes * 0.8 && number <= threshold.bytes * 1.03,
  );
  const inPipeRange = threshold.bytes >= PIPE_RANGE.from && threshold.bytes <= PIPE_RANGE.to;
  return inPipeRange && !explainsItself && !nearNamed ? "where a pipe inside the hook fills up" : undefined;
}
