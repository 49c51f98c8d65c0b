import type { Target } from "./target.js";

/** What people put after a hook so that it never fails, or to keep its output. */
const TAIL =
  /\s*(?:\|\|\s*(?:true|:|exit 0|echo\b[^;&|]*)|;\s*(?:true|exit 0)|\|\s*(?:tee|cat|head|tail)\b[^;&|]*)\s*$/;
const SILENCER = /\s+(?:>\s*\/dev\/null\s+2>&1|[2&]>\s*\/dev\/null)\s*$/;

/** The command line without what hides the hook's status or its errors. None where it has no such ending. */
export function bareLineOf({ launch }: Target): string | undefined {
  if (launch.kind !== "shell") return undefined;
  const line = launch.line.replace(TAIL, "").replace(SILENCER, "");
  const cut = launch.line.slice(line.length).replace(/"[^"]*"|'[^']*'/g, "");
  // What closes a quote or a bracket belongs to something inside the line.
  return line === launch.line || /["'`)}]/.test(cut) ? undefined : line;
}
