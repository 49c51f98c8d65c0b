import { printableJson } from "../text/printable.js";
import { formatGithub } from "./github.js";
import { formatJunit } from "./junit.js";
import { formatText } from "./text.js";
import type { Report } from "./types.js";

export interface FormatOptions {
  colour?: boolean;
}

const FORMATTERS = {
  text: formatText,
  json: printableJson,
  junit: formatJunit,
  github: formatGithub,
} satisfies Record<string, (report: Report, options: FormatOptions) => string>;

export type Format = keyof typeof FORMATTERS;
export const FORMATS = Object.keys(FORMATTERS) as Format[];

export function formatReport(report: Report, format: Format = "text", options: FormatOptions = {}): string {
  return FORMATTERS[format](report, options);
}
