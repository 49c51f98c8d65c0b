import { callerNamed } from "../callers/index.js";
import type { FormatOptions } from "../model/options.js";
import { placed } from "../model/origin.js";
import type { CallerOutcome, HookRun, RunReport } from "../model/run-report.js";
import type { Expectation } from "../model/values.js";
import { counted, grouped } from "../support/numbers.js";
import { printable, shortened } from "../support/printable.js";
import { type Colour, type Paint, painter } from "./paint.js";
import { formatProblem } from "./scan-text.js";

const LINES_SHOWN = 12;
const VERDICTS: Readonly<Record<Expectation, [Colour, string]>> = {
  deny: ["red", "DENIED"],
  ask: ["yellow", "ASKS THE USER"],
  allow: ["green", "GOES AHEAD"],
};

/** For each caller: the event, each hook's part, and what comes of it. */
export function formatRun({ callers, problems }: RunReport, { colour }: FormatOptions = {}): string {
  const paint = painter(colour);
  const sections = [
    ...callers.map((outcome) => callerLines(outcome, paint)),
    problems.map((problem) => formatProblem(problem, paint)),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}

function callerLines(outcome: CallerOutcome, paint: Paint): string[] {
  const { caller, skipped, event, hooks, decision = "allow", explicit, unproven } = outcome;
  const heading = paint("bold", callerNamed(caller).title);
  if (skipped !== undefined) return [heading, `  ${paint("dim", printable(`skipped: ${skipped}`))}`];
  const [colour, verdict] = VERDICTS[decision];
  const how = explicit
    ? ", approved with no permission prompt"
    : decision === "allow"
      ? ", as far as the hooks are concerned"
      : "";
  return [
    heading,
    ...labelled("  ", "event", typeof event === "object" ? JSON.stringify(event, null, 2) : event, paint, 40),
    ...hooks.flatMap((hook) => hookLines(hook, paint)),
    `  ${paint(colour, verdict)}${how}`,
    ...labelled("    ", "not sure", unproven, paint),
    ...labelled("    ", "reason", outcome.reason, paint),
    ...labelled("    ", "context", outcome.context, paint),
    ...labelled("    ", "input", outcome.input && JSON.stringify(outcome.input), paint),
  ];
}

function hookLines(
  { command, origin, fired, why, exitStatus, stdout, stderr, ms, decision, explicit }: HookRun,
  paint: Paint,
): string[] {
  const name = printable(placed(origin, shortened(command, 120)));
  if (!fired) return [`  ${paint("dim", `not run  ${name}`)}`, `    ${paint("dim", printable(why ?? ""))}`];
  const meaning = decision === "allow" && !explicit ? "no objection" : decision;
  const ending = exitStatus === null ? "ran out of time" : `exit ${exitStatus}`;
  return [
    `  ${paint("cyan", "fired")}    ${name}`,
    ...(ms === undefined ? [] : [`    ${ending} after ${grouped(ms)} ms: ${meaning}`]),
    ...labelled("    ", "note", why, paint),
    ...labelled("    ", "stdout", stdout, paint),
    ...labelled("    ", "stderr", stderr, paint),
  ];
}

/** The bar keeps a hook's line from passing for a CI runner's command. */
function labelled(
  indent: string,
  label: string,
  text: string | undefined,
  paint: Paint,
  most = LINES_SHOWN,
): string[] {
  const lines = text?.trim() ? text.trimEnd().split("\n") : [];
  const shown =
    lines.length > most
      ? [...lines.slice(0, most), `… and ${counted(lines.length - most, "more line")}; see --format json`]
      : lines;
  return shown.map(
    (line, index) =>
      `${indent}${paint("cyan", (index === 0 ? `${label}:` : "").padEnd(10))}| ${printable(shortened(line, 300))}`,
  );
}
