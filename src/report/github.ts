import type { HookReport, Problem, Report } from "../model/report.js";
import { counted, printable } from "../support/text.js";
import { nameOf } from "./parts.js";

const LEVELS = { error: "error", warning: "warning", waived: "notice" } as const;

/** GitHub Actions' workflow commands, which annotate the hook's line, or else its config's. */
export function formatGithub({ hooks, cases = [], problems = [] }: Report): string {
  const passed = hooks.filter((hook) => hook.status === "passed").length;
  const held = cases.filter(({ status }) => status === "passed").length;
  const ofCases = cases.length === 0 ? "" : `, and ${held} of ${counted(cases.length, "case")}`;
  const lines = [
    ...problems.map((problem) =>
      annotation(problem.severity, "hookproof", problem, [problem.message, problem.effect, problem.fix]),
    ),
    ...hooks.flatMap(annotationsOf),
    `hookproof: ${passed} of ${counted(hooks.filter((hook) => hook.status !== "skipped" && hook.case === undefined).length, "hook")} passed${ofCases}`,
  ];
  return `${lines.join("\n")}\n`;
}

function annotationsOf(hook: HookReport): string[] {
  const place = hook.origin ?? {};
  const findings = hook.findings.map(({ code, severity, message, effect, fix, waiver, at }) => {
    const advice = waiver === undefined ? [effect, ...(fix?.split("\n") ?? [])] : [`Waived: ${waiver}`];
    return annotation(LEVELS[severity === "error" && hook.ok ? "warning" : severity], code, at ?? place, [
      `${nameOf(hook)}: ${message}`,
      ...advice,
    ]);
  });
  if (hook.status !== "not-proven") return findings;
  return [
    ...findings,
    annotation(hook.ok ? "notice" : "warning", "not proven", place, [`${nameOf(hook)}: ${hook.reason}`]),
  ];
}

function annotation(
  level: string,
  title: string,
  { file, line }: Pick<Problem, "file" | "line">,
  lines: readonly (string | undefined)[],
): string {
  const properties = Object.entries({ file, line, title })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escapeData(String(value)).replace(/[:,]/g, encodeURIComponent)}`);
  return `::${level} ${properties.join(",")}::${lines.flatMap((text) => (text ? [escapeData(text)] : [])).join("%0A")}`;
}

function escapeData(text: string): string {
  return printable(text).replaceAll("%", "%25");
}
