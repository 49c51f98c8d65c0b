import type { HookReport, TrialRecord } from "../model/report.js";
import { assignmentsOf } from "../support/assignments.js";
import { counted, grouped, listed } from "../support/numbers.js";

/** What a hook's trials cover, a line for each aspect: a pass says no more than this. */
export function coverageOf(hook: HookReport): string[] {
  if (hook.trials.length === 0) return [];
  const distinct = <T>(pick: (trial: TrialRecord) => T): T[] => [...new Set(hook.trials.map(pick))];
  const sizes = distinct((trial) => trial.bytes).sort((a, b) => a - b);
  const kinds = distinct((trial) => `a ${trial.stdin}`);
  const cases = distinct((trial) => assignmentsOf(trial.env)).filter((text) => text !== "");
  return [
    `${hook.checks === "drain" ? "drain checks" : "all checks"}, ${counted(hook.trials.length, "trial")}: ` +
      `${listed(sizes.map(grouped))} bytes, on ${listed(kinds)}`,
    ...(cases.length > 0 ? [`also with ${cases.join(", ")}`] : []),
    ...(hook.interpreter === undefined ? [] : [`run with ${hook.interpreter}`]),
  ];
}
