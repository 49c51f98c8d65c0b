import type { Report } from "./report.js";

/** 0: every hook that has something to prove passed. 1: one has an error. 2: no verdict. */
export function scanStatus({ hooks, problems = [] }: Pick<Report, "hooks" | "problems">): 0 | 1 | 2 {
  const has = (status: string): boolean => hooks.some((hook) => hook.status === status);
  if (problems.some(({ severity }) => severity === "error")) return 2;
  if (has("failed")) return 1;
  return has("passed") && !has("not-proven") ? 0 : 2;
}
