import { callerNamed } from "../callers/index.js";
import type { RealRecord } from "../model/report.js";
import { printable, shortened } from "../support/printable.js";
import type { Paint } from "./paint.js";
import { VERDICT_WORDS } from "./text.js";

/** For each real agent, what came of each action. */
export function realLines(records: readonly RealRecord[], paint: Paint): string[] {
  const agentOf = ({ caller, version }: RealRecord): string =>
    [callerNamed(caller).title, version].filter(Boolean).join(" ");
  return [...new Set(records.map(agentOf))].flatMap((agent) => [
    paint("bold", printable(`The real ${agent}:`)),
    ...records
      .filter((record) => agentOf(record) === agent)
      .map(({ name, status, reason, hookRan, wentAhead }) => {
        const seen = `${hookRan ? "a" : "no"} hook ran, and it ${wentAhead ? "went ahead" : "was held back"}`;
        const outcome =
          reason === undefined
            ? seen
            : hookRan === undefined
              ? reason
              : `${reason}; ${hookRan ? "a" : "no"} hook ran`;
        return `  ${paint(...VERDICT_WORDS[status])} ${printable(`${shortened(name, 80)}: ${outcome}`)}`;
      }),
  ]);
}
