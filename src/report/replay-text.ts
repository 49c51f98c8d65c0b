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
  const section = (heading: string, lines: string[]): string[] =>
    lines.length === 0
      ? []
      : [paint("bold", printable(heading)), ...lines.map((line) => `  ${printable(line)}`)];
  const groups = [...groupBy(actions, (one) => outcomeOf(one, against))]
    .filter(([outcome]) => outcome !== undefined)
    .sort(([, a], [, b]) => callsIn(b) - callsIn(a))
    .map(([outcome, own]) => section(`${outcome} (${counted(callsIn(own), "call")})`, actionLines(own)));
  const none =
    against === undefined
      ? "No action is held back."
      : `No decision differs from that at ${printable(against)}.`;
  const skipped =
    report.skipped > 0
      ? ` Skipped ${counted(report.skipped, "line")}: torn, or of a kind that is not known.`
      : "";
  const idle = idleRules.map(({ at, pattern }) => placed(at, pattern));
  const costs = times.map(
    ({ command, event, ms, calls }) =>
      `${grouped(ms)} ms, on ${counted(calls, "call")}: ${shortened(command, 80)} (${event})`,
  );
  const read = `${counted(report.calls, "call")} in ${counted(report.transcripts, "transcript")}`;
  return paragraphs([
    ...(groups.length > 0 ? groups : [[none]]),
    section("Rules that never fired", idle),
    section("Time that each hook adds to a call", against ? [] : costs),
    problems.map((problem) => formatProblem(problem, paint)),
    [`${read}, ${grouped(report.distinct)} of them distinct.${skipped}`],
  ]);
}

/** None for an action that simply goes ahead. */
function outcomeOf({ decision, before, rule, failure, unproven }: Replayed, against?: string) {
  const now = `${DECIDED_AS[decision]}${rule ? `: ${placed(rule.at, rule.pattern)}` : ""}`;
  if (failure !== undefined) return `FAIL ${failure}`;
  if (unproven !== undefined) return `NOT PROVEN ${unproven}`;
  if (before !== undefined) return `${DECIDED_AS[before]} at ${against}, now ${now}`;
  return decision === "allow" ? undefined : now;
}

const callsIn = (some: readonly Replayed[]): number => some.reduce((sum, { count }) => sum + count, 0);

function actionLines(actions: readonly Replayed[]): string[] {
  const lines = actions
    .toSorted((a, b) => b.count - a.count)
    .map(({ action, count }) => `${grouped(count).padStart(5)}  ${shortened(nameOfAction(action), 160)}`);
  const rest = lines.splice(MOST_SHOWN).length;
  if (rest > 0) lines.push(`       and ${counted(rest, "more action")}; --format cases shows each`);
  return lines;
}

/** Each action that is held back, or with its earlier decision where that has changed, as a line for the `cases` of hookproof.json. */
export function formatAsCases({ actions }: ReplayReport): string {
  return actions
    .filter(({ decision, before = "allow" }) => decision !== before)
    .map(({ action, decision, before }) => jsonLine({ ...action, expect: before ?? decision }))
    .join(",\n")
    .concat("\n");
}
