import { printableJson } from "../text/printable.js";
import { formatGithub } from "./github.js";
import { formatJunit } from "./junit.js";
import { formatScanInFull } from "./scan-text.js";
import { formatText } from "./text.js";
import type { Report } from "./types.js";

export interface FormatOptions {
  colour?: boolean;
}

const FORMATTERS = {
  // Only a report on config files has problems.
  text: (report, options) => (report.problems === undefined ? formatText : formatScanInFull)(report, options),
  json: printableJson,
  junit: formatJunit,
  github: formatGithub,
} satisfies Record<string, (report: Report, options: FormatOptions) => string>;

export type Format = keyof typeof FORMATTERS;
export const FORMATS = Object.keys(FORMATTERS) as Format[];

export function formatReport(report: Report, format: Format = "text", options: FormatOptions = {}): string {
  return FORMATTERS[format](report, options);
}
