// The verdicts of many proofs in one place: the report, and the one build that a refused home fails in.

import { readFileSync } from "node:fs";
import type { Report } from "../../model/report.js";
import { nameOf, VERDICT_WORDS } from "../../report/parts.js";
import { paragraphs } from "../../report/terminal.js";
import { firstOfEach } from "../../support/order.js";
import { counted, printable } from "../../support/text.js";
import type { Arguments } from "./cures.js";
import type { Told } from "./log.js";
import { acceptedLines, causesTold, problemLines } from "./log.js";

/** From nix/internal/config/verdicts.nix. */
export interface ListJob extends Arguments {
  configs: { name: string; receipts: string[]; waived: Record<string, string> }[];
}

const read = (file: string): Report => JSON.parse(readFileSync(file, "utf8"));
const reportsOf = ({ configs }: ListJob): Report[] => configs.flatMap(({ receipts }) => receipts.map(read));

/** Every refusal with its cure, and then every hook with its verdict and warnings. */
export function listOfVerdicts(job: ListJob): string {
  const sections = job.configs.map(({ name, receipts, waived }) => {
    const reports = receipts.map(read);
    const lines = [
      ...reports.flatMap((report) => [
        ...report.hooks
          .filter(({ ok }) => !ok)
          .map((hook) => `${VERDICT_WORDS[hook.status][1]} ${nameOf(hook)}`),
        // A receipt has no messages.
        ...acceptedLines({ ...report, problems: [] }, ({ effect = "" }) => effect),
      ]),
      ...new Set(reports.flatMap((report) => problemLines(report, "warning"))),
      ...Object.entries(waived).flatMap(([hook, reason]) => [`WAIVED ${hook}`, `  ${reason}`]),
    ];
    return lines.length === 0 ? [] : [name, ...lines.map((line) => `  ${line}`)].map(printable);
  });
  return (
    paragraphs([...allRefusals(job).map(({ lines }) => lines), ...sections]) || "No hook is registered.\n"
  );
}

/** Empty if all has passed. Nix shows only the end of a log, so that has a line for each cause. */
export function logOfRefusals(job: ListJob): string {
  const refusals = allRefusals(job).reverse();
  const gists = refusals.map(({ gist }) => `- ${gist}`);
  const ending = `${counted(gists.length, "refusal")}. Each has its cure in the whole log, and in ${job.prefix}report.`;
  return paragraphs([...refusals.map(({ lines }) => lines), gists.length > 1 ? [...gists, ending] : []]);
}

function allRefusals(job: ListJob): Told[] {
  const reports = reportsOf(job);
  const problems = new Set(reports.flatMap((report) => problemLines(report, "error")));
  // The proof of the cases runs some hooks again.
  const hooks = firstOfEach(
    reports.flatMap((report) => report.hooks.filter(({ ok }) => !ok)),
    (hook) => `${nameOf(hook)} ${hook.matcher}`,
  );
  return [...[...problems].map((line) => ({ lines: [line], gist: line })), ...causesTold(hooks, job)];
}

/** The paths from the home that the hooks looked for in vain, a line each. */
export function missedFilesIn(job: ListJob): string {
  const paths = new Set(reportsOf(job).flatMap(({ missedFiles = [] }) => missedFiles));
  return [...paths].map((path) => `${path}\n`).join("");
}
