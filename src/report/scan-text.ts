import { entryOfCase } from "../model/cases.js";
import type { FormatOptions } from "../model/options.js";
import type { HookReport, Problem, Report } from "../model/report.js";
import { counted, grouped, listed } from "../support/numbers.js";
import { printable, shortened } from "../support/printable.js";
import { type Colour, type Paint, painter } from "./paint.js";
import { realLines } from "./real-text.js";
import { formatFinding, formatHook } from "./text.js";

const COMMAND_WIDTH = 60;
const PLACES_SHOWN = 3;

/** Each finding in full, then a table of the hooks that did not simply pass, then the counts. */
export function formatScan(report: Report, options: FormatOptions = {}): string {
  const skippedCases = (report.cases ?? []).filter(({ status }) => status === "skipped");
  const hooks = [...report.hooks, ...skippedCases.map(entryOfCase)];
  const paint = painter(options.colour);
  const sections = [
    ...hooks.flatMap((hook) =>
      hook.findings
        .filter(({ severity }) => severity !== "waived")
        .map((finding) => formatFinding(finding, hook, paint)),
    ),
    tableOf(
      hooks.filter(
        (hook) => (hook.status !== "passed" && !lacksPrograms(hook)) || hook.findings.length > 0 || hook.seen,
      ),
      paint,
    ),
    missingProgramsOf(hooks.filter(lacksPrograms), paint),
    ...endingOf(report, paint),
  ];
  return paragraphs(sections);
}

/** Every hook in full, with its place in the config, then the problems and the counts. */
export function formatScanInFull(report: Report, options: FormatOptions): string {
  const paint = painter(options.colour);
  const sections = report.hooks.map((hook) => {
    const place = hook.origin === undefined ? [] : [`from ${hook.origin.file}:${hook.origin.line}`];
    return [formatHook(hook, paint, place).trimEnd()];
  });
  return paragraphs([...sections, ...endingOf(report, paint)]);
}

function endingOf(
  { hooks: entries, cases = [], real = [], problems = [] }: Report,
  paint: Paint,
): string[][] {
  const hooks = entries.filter((hook) => hook.case === undefined);
  const ofCases =
    cases.length === 0 ? [] : [`${counted(cases.length, "case")}, one for each caller: ${countsOf(cases)}`];
  return [
    realLines(real, paint),
    problems.map((problem) => formatProblem(problem, paint)),
    hooks.length === 0
      ? []
      : [
          `${counted(hooks.length, "hook")}: ${countsOf(hooks)}`,
          ...ofCases,
          ...coverageOfAll(hooks).map((line) => paint("dim", line)),
        ],
  ];
}

function paragraphs(sections: readonly string[][]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}

export function formatProblem({ severity, message, file, line }: Problem, paint: Paint): string {
  const place = file === undefined ? "" : `${file}${line === undefined ? "" : `:${line}`}: `;
  return `${paint(severity === "error" ? "red" : "yellow", severity)}: ${printable(place + message)}`;
}

function tableOf(hooks: readonly HookReport[], paint: Paint): string[] {
  const rows = hooks.map((hook) => ({
    hook,
    cells: [
      verdictOf(hook)[1],
      `${hook.origin?.file}:${hook.origin?.line}`,
      `${hook.caller} ${hook.event ?? ""}`,
      shortened(hook.command.replace(/\s+/g, " "), COMMAND_WIDTH),
    ].map(printable),
  }));
  const widths = [0, 1, 2].map((column) =>
    rows.reduce((widest, { cells }) => Math.max(widest, cells[column]?.length ?? 0), 0),
  );
  return rows.flatMap(({ hook, cells }) => {
    const [verdict = "", ...rest] = cells.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    const codes = hook.findings.map(({ code, waiver }) =>
      waiver === undefined ? code : `${code} (waived: ${waiver})`,
    );
    const detail = printable(
      [
        ...new Set(codes),
        ...((hook.status === "passed" && hook.seen) || []),
        ...(hook.reason === undefined ? [] : [hook.reason]),
      ].join(", "),
    );
    return [
      [paint(verdictOf(hook)[0], verdict), ...rest].join("  "),
      `${" ".repeat(verdict.length)}  ${paint("dim", detail)}`,
    ];
  });
}

function lacksPrograms({ status, missingPrograms }: HookReport): boolean {
  return status === "not-proven" && missingPrograms !== undefined;
}

/** Two lines for each program, however many hooks need it. */
function missingProgramsOf(hooks: readonly HookReport[], paint: Paint): string[] {
  const verdict = "NOT PROVEN";
  return [...new Set(hooks.flatMap((hook) => hook.missingPrograms ?? []))].flatMap((program) => {
    const needy = hooks.filter((hook) => hook.missingPrograms?.includes(program));
    const places = [...new Set(needy.map(({ origin }) => `${origin?.file}:${origin?.line}`))];
    const more = places.length > PLACES_SHOWN ? [`${grouped(places.length - PLACES_SHOWN)} more`] : [];
    const need = `${counted(needy.length, "hook")} need${needy.length === 1 ? "s" : ""} ${printable(program)}`;
    return [
      `${paint("yellow", verdict)}  ${need}, which is not on this machine's PATH. Install it and scan again.`,
      `${" ".repeat(verdict.length)}  ${paint("dim", printable(listed([...places.slice(0, PLACES_SHOWN), ...more])))}`,
    ];
  });
}

function verdictOf({ status, findings }: HookReport): [Colour, string] {
  if (status === "failed") return ["red", "FAIL"];
  if (status === "not-proven") return ["yellow", "NOT PROVEN"];
  if (status === "skipped") return ["dim", "SKIPPED"];
  if (findings.length === 0) return ["green", "PASS"];
  if (findings.some(({ severity }) => severity === "error")) return ["yellow", "HARMLESS"];
  return findings.some(({ severity }) => severity === "warning") ? ["yellow", "WARN"] : ["cyan", "WAIVED"];
}

function countsOf(hooks: readonly Pick<HookReport, "status">[]): string {
  const counts = (["failed", "not-proven", "passed", "skipped"] as const).flatMap((status) => {
    const count = hooks.filter((hook) => hook.status === status).length;
    return count === 0 ? [] : `${grouped(count)} ${status.replace("-", " ")}`;
  });
  return counts.join(", ");
}

/** What holds for every pass. The JSON report has each hook's trials. */
function coverageOfAll(hooks: readonly HookReport[]): string[] {
  const passed = hooks.filter((hook) => hook.status === "passed");
  if (passed.length === 0) return [];
  const largest = passed.map(({ trials }) => trials.reduce((most, { bytes }) => Math.max(most, bytes), 0));
  const checks = [...new Set(passed.map((hook) => `${hook.checks} checks`))];
  const size = grouped(largest.reduce((least, bytes) => Math.min(least, bytes)));
  const isolation = passed.every((hook) => hook.isolated) ? "isolated" : "not isolated";
  return [`A pass covers: ${listed(checks)}, events up to ${size} bytes, ${isolation}.`];
}
