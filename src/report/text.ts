import type { FormatOptions } from "../model/options.js";
import { placed } from "../model/origin.js";
import type { Finding, HookReport, Report, Severity } from "../model/report.js";
import { printable, shortened } from "../support/printable.js";
import { coverageOf } from "./coverage.js";
import { type Colour, type Paint, painter } from "./paint.js";

const SEVERITY_COLOURS: Readonly<Record<Severity, Colour>> = {
  error: "red",
  warning: "yellow",
  waived: "cyan",
};
export const VERDICT_WORDS: Readonly<Record<HookReport["status"], [Colour, string]>> = {
  passed: ["green", "PASS"],
  failed: ["red", "FAIL"],
  "not-proven": ["yellow", "NOT PROVEN"],
  skipped: ["dim", "SKIPPED"],
};
const LABEL_WIDTH = 11;

export function formatText(report: Report, options: FormatOptions): string {
  const paint = painter(options.colour);
  return report.hooks.map((hook) => formatHook(hook, paint)).join("\n");
}

/** A hook's findings, then its verdict and what that covers. */
export function formatHook(hook: HookReport, paint: Paint, more: readonly string[] = []): string {
  const [colour, verdict] = VERDICT_WORDS[hook.status];
  const details = [
    ...more,
    ...(hook.reason === undefined ? [] : [hook.reason]),
    ...(hook.seen ?? []),
    ...coverageOf(hook),
    ...hook.notes,
  ];
  const lines = [
    ...hook.findings.flatMap((finding) => [...formatFinding(finding, hook, paint), ""]),
    `${paint(colour, verdict)} ${nameOf(hook)}`,
    ...details.map((line) => `  ${paint("dim", printable(line))}`),
  ];
  return `${lines.join("\n")}\n`;
}

export function formatFinding(finding: Finding, hook: HookReport, paint: Paint): string[] {
  const field = (label: string, text: string | undefined): string[] => fieldLines(label, text, paint);
  const heading = paint(SEVERITY_COLOURS[finding.severity], `${finding.severity}[${finding.code}]`);
  const lines = [
    `${heading}: ${paint("bold", printable(finding.message))}`,
    `  ${paint("cyan", "-->")} ${placedNameOf(hook)}`,
  ];
  if (finding.severity === "waived") return [...lines, ...field("waived", finding.waiver)];
  return [
    ...lines,
    // The bar keeps a hook's line from passing for a CI runner's command.
    ...field("stderr", finding.stderr?.replace(/^/gm, "| ")),
    ...field(
      "effect",
      finding.effect && `${finding.effect}${finding.consequence ? ` (${finding.consequence})` : ""}`,
    ),
    ...field("reproduce", finding.reproduce),
    ...field("fix", finding.fix),
    ...field("more", `probe explain ${finding.code}`),
  ];
}

export function fieldLines(label: string, text: string | undefined, paint: Paint): string[] {
  return (text?.split("\n") ?? []).map(
    (line, index) =>
      `  ${paint("cyan", (index === 0 ? `${label}:` : "").padEnd(LABEL_WIDTH))}${printable(line)}`,
  );
}

export const placedNameOf = (hook: HookReport, name = nameOf(hook)): string =>
  printable(placed(hook.origin, "")) + name;

/** The command on one line, with its caller and event. */
export function nameOf(hook: HookReport): string {
  const role = [hook.caller, hook.event].filter((part) => part !== undefined).join(" ");
  return printable(`${shortened(hook.command, 200)}${role === "" ? "" : ` (${role})`}`);
}
