import type { FormatOptions } from "../model/options.js";
import { VERDICT_WORDS } from "../report/parts.js";
import { fieldLines, type Paint, painter, paragraphs } from "../report/terminal.js";
import { counted, printable, shortened } from "../support/text.js";
import type { Behaviour, CallerFinding, CallerReport, SpyCall } from "./types.js";

const LABEL_WIDTH = 15;
const CALLS_SHOWN = 10;

export function formatCallerText(report: CallerReport, { colour }: FormatOptions = {}): string {
  const paint = painter(colour);
  const hidden = report.calls.length - CALLS_SHOWN;
  const calls = report.calls.slice(0, CALLS_SHOWN).map((call, at) => [`call ${at + 1}`, describeCall(call)]);
  const fields = {
    ...Object.fromEntries(calls),
    "not shown": hidden > 0 ? `${counted(hidden, "more call")}; see --format json` : undefined,
    "unread event": describeBehaviour(report.unread),
    "output first": describeBehaviour(report.printsFirst),
  };
  const verdict = [
    `${paint(...VERDICT_WORDS[report.ok ? "passed" : "failed"])} ${printable(shortened(report.command, 200))}`,
    ...fieldLines(fields, paint, LABEL_WIDTH),
    ...report.notes.map((note) => `  ${paint("dim", printable(note))}`),
  ];
  return paragraphs([...report.findings.map((finding) => findingLines(finding, paint)), verdict]);
}

function findingLines({ severity, code, message, fix }: CallerFinding, paint: Paint): string[] {
  return [
    `${paint(severity === "error" ? "red" : "yellow", `${severity}[${code}]`)}: ${paint("bold", message)}`,
    ...fieldLines({ fix, docs: "docs/command.md#probe-caller" }, paint, 6),
  ];
}

function describeCall({ stdin, stdout, stderr, bytes, eof, saved }: SpyCall): string {
  const ending = eof === null ? "ended early" : eof ? "then EOF" : "no EOF";
  const sent = `stdin ${stdin}, ${counted(bytes, "byte")}, ${ending}`;
  return `${sent}; stdout ${stdout}, stderr ${stderr}${saved === undefined ? "" : `; saved as ${saved}`}`;
}

function describeBehaviour({ outcome, conclusive, detail }: Behaviour<string>): string {
  if (detail === undefined) return outcome;
  return conclusive || outcome === "unknown"
    ? `${outcome} (${detail})`
    : `${outcome}, but this is no proof: ${detail}`;
}
