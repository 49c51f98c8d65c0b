import { callerNamed } from "../callers/index.js";
import type { Discovery, FoundHook } from "../model/discovery.js";
import type { FormatOptions } from "../model/options.js";
import { hasError, placed, placeOf } from "../model/report.js";
import type { CallerOutcome, HookRun, RunReport } from "../model/run-report.js";
import type { Expectation } from "../model/values.js";
import { groupBy } from "../support/maps.js";
import {
  assignmentsOf,
  counted,
  grouped,
  listed,
  printable,
  printableJson,
  shortened,
} from "../support/text.js";
import { formatProblem } from "./parts.js";
import { barred, type Colour, fieldLines, type Paint, painter, paragraphs } from "./terminal.js";

const LINES_SHOWN = 12;
const TRACE_SHOWN = 400;
const VERDICTS: Readonly<Record<Expectation, [Colour, string]>> = {
  deny: ["red", "DENIED"],
  ask: ["yellow", "ASKS THE USER"],
  allow: ["green", "GOES AHEAD"],
};

/** For each caller: what comes of the action, and then the part of each hook that had one. */
export function formatRun(
  { callers, problems }: RunReport,
  { colour }: FormatOptions = {},
  isVerbose = false,
): string {
  const paint = painter(colour);
  return paragraphs([
    ...callers
      .filter(({ skipped }) => skipped === undefined)
      .map((outcome) => callerLines(outcome, paint, isVerbose)),
    problems.map((problem) => formatProblem(problem, paint)),
  ]);
}

function callerLines(outcome: CallerOutcome, paint: Paint, isVerbose: boolean): string[] {
  const { caller, event, hooks, decision = "allow", explicit, unproven, reason, context, input } = outcome;
  const how = explicit ? ", approved with no permission prompt" : ", as no hook objects";
  const isQuiet = ({ why, exitStatus, stdout, stderr, trace }: HookRun): boolean =>
    !(why || exitStatus !== 0 || stdout?.trim() || stderr?.trim() || trace);
  // Where none has fired, the reasons are the answer.
  const isMissed = ({ event, why }: HookRun): boolean =>
    !hooks.some(({ fired }) => fired) && !why?.includes(event);
  const told = hooks.filter((hook) => isVerbose || (hook.fired ? !isQuiet(hook) : isMissed(hook)));
  const folded = [
    ...groupBy(
      hooks.filter((hook) => !told.includes(hook)),
      ({ fired }) => fired,
    ),
  ].map(([fired, own]) => `${counted(own.length, "hook")} ${fired ? "had nothing to say" : "did not run"}`);
  return [
    `${paint(...VERDICTS[decision])} under ${callerNamed(caller).title}${decision === "allow" ? how : ""}`,
    ...quoted({ "not sure": unproven, reason, context, input: JSON.stringify(input) }, paint, ""),
    ...told.flatMap((hook) =>
      hookLines(isVerbose || hook.stderr?.trim() !== reason ? hook : { ...hook, stderr: "" }, paint),
    ),
    ...(isVerbose
      ? quoted({ event: typeof event === "object" ? JSON.stringify(event, null, 2) : event }, paint, "", 40)
      : []),
    ...(folded.length > 0
      ? [paint("dim", `  ${listed(folded.sort().reverse())}; --verbose shows each, and the event`)]
      : []),
  ];
}

function hookLines(run: HookRun, paint: Paint): string[] {
  const { command, origin, fired, why, exitStatus, stdout, stderr, ms, decision, explicit, trace } = run;
  const name = printable(placed(origin, shortened(command, 120)));
  if (!fired) return [`  ${paint("dim", `not run  ${name}`)}`, `    ${paint("dim", printable(why ?? ""))}`];
  const meaning = decision === "allow" && !explicit ? "no objection" : decision;
  const traced = trace?.map(
    (line) => `${placeOf(line)}: ${line.text}${line.compared ? `\n    ${line.compared}` : ""}`,
  );
  const ending = exitStatus === null ? "ran out of time" : `exit ${exitStatus}`;
  return [
    `  ${paint("cyan", ms === undefined ? "skipped" : "fired  ")}  ${name}`,
    ...(ms === undefined ? [] : [`    ${ending} after ${grouped(ms)} ms: ${meaning}`]),
    ...quoted({ note: why, stdout, stderr }, paint),
    ...quoted({ trace: traced && (traced.join("\n") || "it cannot be traced") }, paint, "  ", TRACE_SHOWN),
  ];
}

/** The first lines of each text. */
function quoted(
  fields: Record<string, string | undefined>,
  paint: Paint,
  indent = "  ",
  most = LINES_SHOWN,
): string[] {
  return Object.entries(fields).flatMap(([label, text]) => {
    if (!text?.trim()) return [];
    const lines = text
      .trimEnd()
      .split("\n")
      .map((line) => shortened(line, 300));
    const rest = lines.splice(most).length;
    if (rest > 0) lines.push(`… and ${counted(rest, "more line")}; see --format json`);
    return fieldLines({ [label]: barred(lines.join("\n")) }, paint, 10).map((line) => indent + line);
  });
}

/** What `probe scan --list` prints. */
export function formatList(found: Discovery, format: "text" | "json", options: FormatOptions = {}): string {
  if (format === "json") return printableJson({ version: 1, ok: !hasError(found.problems), ...found });
  const paint = painter(options.colour);
  const skipped = found.hooks.filter((hook) => hook.skipped !== undefined).length;
  const lines = [
    ...found.hooks.flatMap((hook) => formatFound(hook, paint)),
    ...found.problems.map((problem) => formatProblem(problem, paint)),
    `${counted(found.hooks.length, "hook")} found${skipped > 0 ? `, ${skipped} to be skipped` : ""}. None was run.`,
  ];
  return `${lines.join("\n")}\n`;
}

/** The command is never shortened: people read it to decide whether it may run. */
export function formatFound(hook: FoundHook, paint: Paint): string[] {
  const { origin, caller, event, matcher, timeout, env, skipped, refused } = hook;
  const facts = [
    `${caller} ${event}`,
    matcher ? `matcher ${matcher}` : "",
    timeout === undefined ? "" : `timeout ${timeout} s`,
  ];
  const remarks = [
    assignmentsOf(env) && `with ${assignmentsOf(env)}`,
    skipped && `skipped: ${skipped}`,
    refused && `not to be run: ${refused}`,
  ];
  return [
    `${paint("cyan", printable(placeOf(origin)))}  ${printable(facts.filter(Boolean).join(", "))}`,
    ...hook.command.split("\n").map((line) => `    ${printable(line)}`),
    ...remarks.flatMap((remark) => (remark ? `  ${paint("dim", printable(remark))}` : [])),
  ];
}
