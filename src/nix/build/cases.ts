import type { Case, CaseEntry } from "../../model/cases.js";
import { caseOf, flawInCase } from "../../model/cases.js";
import { violationIn } from "../../model/validate.js";
import { ProbeError } from "../../support/errors.js";

/** Reads the `cases` of a Nix expression. A case's place in the list stands for its line. */
export function casesOfJob(entries: readonly unknown[]): Case[] {
  const violation = violationIn("rulesFile", { version: 1, cases: entries });
  if (violation !== undefined) throw new ProbeError(violation.text);
  return (entries as CaseEntry[]).map((entry, index) => {
    const flaw = flawInCase(entry);
    if (flaw !== undefined) throw new ProbeError(`cases[${index}]: ${flaw}`);
    return caseOf(entry, { file: "cases", line: index + 1 });
  });
}
