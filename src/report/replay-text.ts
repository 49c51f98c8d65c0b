import { nameOfAction } from "../model/action.js";
import { DECIDED_AS } from "../model/cases.js";
import type { FormatOptions } from "../model/options.js";
import type { Replayed, ReplayReport } from "../model/replay.js";
import { placed } from "../model/report.js";
import { groupBy } from "../support/maps.js";
import { counted, grouped, jsonLine, printable, shortened } from "../support/text.js";
import { formatProblem } from "./parts.js";
import { painter, paragraphs } from "./terminal.js";

const MOST_SHOWN = 5;

export function formatReplay(report: ReplayReport, { colour }: FormatOptions = {}): string {
  const { actions, idleRules, times, against, problems } = report;
  const paint = painter(colour);
  const headingOf = ({ decision, before, rule, failure, unproven }: Replayed): string | undefined => {
    const where = rule ? `: ${placed(rule.at, rule.pattern)}` : "";
    if (failure !== undefined) return `FAIL ${failure}`;
    if (unproven !== undefined) return `NOT PROVEN ${unproven}`;
    if (before !== undefined)
      return `${DECIDED_AS[before]} at ${against}, now ${DECIDED_AS[decision]}${where}`;
    return decision === "allow" ? undefined : `${DECIDED_AS[decision]}${where}`;
  };
  const callsIn = (some: readonly Replayed[]): number => some.reduce((sum, { count }) => sum + count, 0);
  const groups = [...groupBy(actions, headingOf)].sort(([, a], [, b]) => callsIn(b) - callsIn(a));
  const sections = groups.flatMap(([heading, own]) => {
    const lines = own
      .sort((a, b) => b.count - a.count)
      .map(({ action, count }) => `${grouped(count).padStart(7)}  ${shortened(nameOfAction(action), 160)}`);
    const rest = lines.splice(MOST_SHOWN).length;
    if (rest > 0) lines.push(`         and ${counted(rest, "more action")}; --format cases shows each`);
    return heading === undefined
      ? []
      : [
          [
            paint("bold", printable(`${heading} (${counted(callsIn(own), "call")})`)),
            ...lines.map(printable),
          ],
        ];
  });
  const section = (heading: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [paint("bold", heading), ...lines.map((line) => `  ${printable(line)}`)];
  const none =
    against === undefined
      ? "No action is held back."
      : `No decision differs from that at ${printable(against)}.`;
  const skipped =
    report.skipped > 0
      ? ` Skipped ${counted(report.skipped, "line")}: torn, or of a kind that is not known.`
      : "";
  return paragraphs([
    ...(sections.length > 0 ? sections : [[none]]),
    section(
      "Rules that never fired",
      idleRules.map(({ at, pattern }) => placed(at, pattern)),
    ),
    section(
      "Time that each hook adds to a call",
      against
        ? []
        : times.map(
            ({ command, event, ms, calls }) =>
              `${grouped(ms)} ms, on ${counted(calls, "call")}: ${shortened(command, 80)} (${event})`,
          ),
    ),
    problems.map((problem) => formatProblem(problem, paint)),
    [
      `${counted(report.calls, "call")} in ${counted(report.transcripts, "transcript")}, ${grouped(report.distinct)} of them distinct.${skipped}`,
    ],
  ]);
}

/** Each action that is held back, or with its earlier decision where that has changed, as a line for the `cases` of hookproof.json. */
export function formatAsCases({ actions }: ReplayReport): string {
  return actions
    .filter(({ decision, before = "allow" }) => decision !== before)
    .map(({ action, decision, before }) => jsonLine({ ...action, expect: before ?? decision }))
    .join(",\n")
    .concat("\n");
}
