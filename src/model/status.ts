import type { HookReport, Problem, Report } from "./report.js";

export const EXIT = { ok: 0, failed: 1, noVerdict: 2 } as const;

export function hasError(problems: readonly Problem[]): boolean {
  return problems.some(({ severity }) => severity === "error");
}

/** It is `ok` only if every hook that has something to prove passed. */
export function exitStatusOf({ hooks, problems = [] }: Pick<Report, "hooks" | "problems">): 0 | 1 | 2 {
  const has = (status: HookReport["status"]): boolean => hooks.some((hook) => hook.status === status);
  if (hasError(problems)) return EXIT.noVerdict;
  if (has("failed")) return EXIT.failed;
  return has("passed") && !has("not-proven") ? EXIT.ok : EXIT.noVerdict;
}
