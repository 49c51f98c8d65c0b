import type { Finding, HookReport, Problem, Report } from "../model/report.js";
import { failuresOf, placed } from "../model/report.js";
import { printable } from "../support/text.js";
import { adviceOf, coverageOf, findingLines, nameOf, realLines, unlistedCases } from "./parts.js";
import { painter } from "./terminal.js";

const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** A test case for each hook, and one for each config file that could not be read. */
export function formatJunit(report: Report): string {
  const { real = [], problems = [] } = report;
  const hooks = [...report.hooks, ...unlistedCases(report, "passed"), ...unlistedCases(report, "skipped")];
  const broken = problems.filter((problem) => problem.severity === "error");
  const count = (status: HookReport["status"]): number =>
    hooks.filter((hook) => hook.status === status).length;
  const totals = {
    name: "hookproof",
    tests: hooks.length + broken.length,
    failures: count("failed"),
    errors: count("not-proven") + broken.length,
  };
  const warnings = problems.filter((problem) => problem.severity === "warning").map(problemLine);
  const cases = [
    ...hooks.flatMap(hookCase),
    ...broken.flatMap(problemCase),
    ...leaf("system-out", {}, realLines(real, painter(false))),
    ...leaf("system-err", {}, warnings),
  ];
  const suite = parent("testsuite", { ...totals, skipped: count("skipped") }, cases);
  return ['<?xml version="1.0" encoding="UTF-8"?>', ...parent("testsuites", totals, suite), ""].join("\n");
}

function hookCase(hook: HookReport): string[] {
  const linesOf = (findings: Finding[]): string[] =>
    findings.flatMap((finding) => findingLines(finding, [hook], painter(false)));
  const errors = failuresOf(hook);
  const others = hook.findings.filter((finding) => !errors.includes(finding));
  const { status, reason: message, origin } = hook;
  const failure = { type: errors.map(({ code }) => code).join(" "), message: errors[0]?.message ?? message };
  const failureLines = status === "failed" && errors.length === 0 ? [String(message)] : linesOf(errors);
  return parent("testcase", { name: nameOf(hook), classname: origin?.file ?? "hookproof", ...origin }, [
    ...leaf("failure", failure, failureLines),
    ...(status === "not-proven" ? [`<error${attributes({ type: status, message })}/>`] : []),
    ...(status === "skipped" ? [`<skipped${attributes({ message })}/>`] : []),
    ...leaf("system-out", {}, [...linesOf(others), ...coverageOf(hook), ...adviceOf(hook), ...hook.notes]),
  ]);
}

function problemCase(problem: Problem): string[] {
  const { file, line, message } = problem;
  const error = leaf("error", { type: "config", message }, [problemLine(problem)]);
  return parent("testcase", { name: file ?? "scan", classname: file ?? "hookproof", file, line }, error);
}

const problemLine = (problem: Problem): string => placed(problem, problem.message);

type Attributes = Readonly<Record<string, string | number | undefined>>;

function parent(name: string, values: Attributes, children: readonly string[]): string[] {
  return [`<${name}${attributes(values)}>`, ...children.map((child) => `  ${child}`), `</${name}>`];
}

/** An element that holds lines of text, or nothing where there are none. */
function leaf(name: string, values: Attributes, lines: readonly string[]): string[] {
  return lines.length === 0
    ? []
    : [`<${name}${attributes(values)}>${lines.map(escapeXml).join("\n")}</${name}>`];
}

function attributes(values: Attributes): string {
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? "" : ` ${name}="${escapeXml(String(value))}"`))
    .join("");
}

function escapeXml(text: string): string {
  return printable(text).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}
