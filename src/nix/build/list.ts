import { readFileSync } from "node:fs";
import type { Report } from "../../model/report.js";
import { printable } from "../../support/printable.js";
import { logOf } from "./log.js";

/** From nix/internal/config/list.nix. */
export interface ListJob {
  configs: { name: string; receipts: string[]; waived: Record<string, string> }[];
}

/** Every hook with its verdict and warnings, which Nix does not show of a build that passes. */
export function listOfVerdicts({ configs }: ListJob): string {
  const sections = configs.flatMap(({ name, receipts, waived }) => {
    const reports = receipts.map((file): Report => JSON.parse(readFileSync(file, "utf8")));
    const lines = [
      ...reports.flatMap((report) => logOf(report, { of: "config", prefix: "" })),
      ...Object.entries(waived).flatMap(([hook, reason]) => [
        `WAIVED ${printable(hook)}`,
        `  ${printable(reason)}`,
      ]),
    ];
    return lines.length === 0 ? [] : [printable(name), ...lines.map((line) => `  ${line}`), ""].join("\n");
  });
  return sections.join("\n") || "No hook is registered.\n";
}
