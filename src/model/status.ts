import type { Finding, HookReport, Problem, Report, Severity } from "./report.js";
import type { FailOn } from "./values.js";

export const EXIT = { ok: 0, failed: 1, noVerdict: 2 } as const;

export function hasError(problems: readonly Problem[]): boolean {
  return problems.some(({ severity }) => severity === "error");
}

export function failsUnder(
  failOn: FailOn,
  { severity, consequence }: Pick<Finding, "severity" | "consequence">,
): boolean {
  if (severity === "warning") return failOn === "warning";
  return severity === "error" && !(failOn === "harm" && consequence === "none");
}

/** It is `ok` only if every hook that has something to prove passed. */
export function exitStatusOf({
  hooks,
  cases = [],
  problems = [],
  ok = true,
}: Pick<Report, "hooks" | "cases" | "problems"> & { ok?: boolean }): 0 | 1 | 2 {
  const has = (status: HookReport["status"]): boolean =>
    [...hooks, ...cases].some((one) => one.status === status);
  if (hasError(problems)) return EXIT.noVerdict;
  if (has("failed")) return EXIT.failed;
  if (!has("passed") || has("not-proven")) return EXIT.noVerdict;
  // A warning about a config can fail a report whose hooks all pass.
  return ok ? EXIT.ok : EXIT.failed;
}

/** The findings for which it failed: its errors, or else the warnings that `failOn` made count. */
export function failuresOf({ status, findings }: HookReport): Finding[] {
  const withSeverity = (wanted: Severity): Finding[] =>
    findings.filter(({ severity }) => severity === wanted);
  if (status !== "failed") return [];
  return withSeverity("error").length > 0 ? withSeverity("error") : withSeverity("warning");
}
