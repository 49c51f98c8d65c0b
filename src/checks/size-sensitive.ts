import { plainPlan } from "../run/pacing.js";
import type { Run } from "../run/runner.js";
import { counted } from "../support/numbers.js";
import { type Check, type Evidence, type Fault, nativeRuns, stderrOf } from "./check.js";
import { confirmedFault, UNEVEN_TURNS } from "../prove/confirm.js";
import { differenceOf, wordingOf } from "./shared/difference.js";
import { BELOW_EVERY_LIMIT, systemLimitAt } from "./shared/system-limits.js";
import { findThreshold, isSlow, type Threshold, thresholdText } from "../prove/narrow.js";

/** A larger run, with the smallest one and the one just below it. */
interface Step {
  baseline: Run;
  below: Run;
  run: Run;
}

const MAY_BE_MEANT = {
  severity: "warning",
  effect: "A large event is treated differently. If that is meant, there is nothing to fix.",
  fix: "To say that it is meant, waive this finding: --ignore size-sensitive",
} as const;
const NEVER_LARGE = {
  severity: "warning",
  effect: "This event has no field that grows, so it matters only if the hook also serves one that does.",
} as const;

export const sizeSensitive: Check = {
  code: "size-sensitive",
  async run(evidence) {
    const runs = await nativeRuns(evidence);
    const [baseline] = runs;
    if (baseline === undefined || evidence.isSpoilt(baseline) || evidence.fails("late-input")) return [];
    let warning: Fault | undefined;
    for (const [index, run] of runs.entries()) {
      if (evidence.isSpoilt(run)) break;
      if (run.bytes <= baseline.bytes) continue;
      const fault = await examine(
        evidence,
        { baseline, below: runs[index - 1] ?? baseline, run },
        warning !== undefined,
      );
      if (fault !== undefined && evidence.lab.eventStaysSmall) return [{ ...fault, ...NEVER_LARGE }];
      if (fault !== undefined && fault.severity === undefined) return [fault];
      // A deliberate limit at one size must not hide a breakage at the next.
      warning ??= fault;
    }
    return warning === undefined ? [] : [warning];
  },
};

async function examine(evidence: Evidence, step: Step, warned: boolean): Promise<Fault | undefined> {
  const { lab, source, fails } = evidence;
  const { baseline, below, run } = step;
  const first = await differenceOf(lab, baseline, run);
  if (first === undefined) return rewording(evidence, step);
  if (warned && !first.broken) return undefined;
  if (fails("wrong-decision") && ["decision", "status"].includes(first.kind)) return undefined;
  const fault = await confirmedFault(lab, baseline, run, plainPlan(run.bytes, run.plan.stdin));
  if (fault === undefined) return undefined;

  const shows = async (other: Run): Promise<boolean> =>
    (await differenceOf(lab, baseline, other))?.kind === fault.kind;
  // Where the threshold decides between an error and a warning, the machine's speed must not.
  const threshold = fault.broken && isSlow(run) ? undefined : await findThreshold(lab, [below, run], shows);
  if (fault.broken) return faultOf(step, fault.text, threshold);
  const explainsItself = run.stderr.bytes > baseline.stderr.bytes || run.stdout.bytes > baseline.stdout.bytes;
  const limit = threshold && systemLimitAt(threshold, source, !explainsItself);
  return { ...faultOf(step, fault.text, threshold, limit), ...(limit === undefined ? MAY_BE_MEANT : {}) };
}

/** Other words on stdout mean nothing, unless they are otherwise steady and turn at a limit of the system. */
async function rewording({ lab, source }: Evidence, step: Step): Promise<Fault | undefined> {
  const { baseline, below, run } = step;
  const usual = wordingOf(baseline);
  const differs = (other: Run): boolean => wordingOf(other) !== usual;
  if (!differs(run) || differs(below) || baseline.bytes >= BELOW_EVERY_LIMIT) return undefined;
  const runAt = (bytes: number): Promise<Run> => lab.repeat(plainPlan(bytes, run.plan.stdin));
  for (const isOther of UNEVEN_TURNS) {
    const again = await runAt(isOther ? run.bytes : BELOW_EVERY_LIMIT);
    if (wordingOf(again) !== wordingOf(isOther ? run : baseline)) return undefined;
  }
  const threshold = await findThreshold(lab, [below, run], differs);
  const failsOnPipes = source.some((line) => line.includes("pipefail"));
  if (threshold === undefined || !(threshold.exact || failsOnPipes)) return undefined;
  const limit = systemLimitAt(threshold, source, failsOnPipes);
  return limit === undefined ? undefined : faultOf(step, "its answer changes", threshold, limit);
}

function faultOf(
  { baseline, run }: Step,
  what: string,
  threshold: Threshold | undefined,
  limit?: string,
): Fault {
  return {
    code: "size-sensitive",
    message:
      `The hook works on ${counted(baseline.bytes, "byte")}. On ${counted(run.bytes, "byte")}, ${what}.` +
      `${thresholdText(threshold)}${limit === undefined ? "" : ` That is ${limit}.`}`,
    fromBytes: threshold?.bytes,
    stderr: stderrOf(run),
  };
}
