import { AGENTS } from "../../callers/index.js";
import { ANYWHERE, Finder } from "../../discover/find/finder.js";
import { readPins } from "../../discover/rules-file.js";
import { type Case, type CaseEntry, caseOf, flawInCase } from "../../model/cases.js";
import { caseOfPin } from "../../model/pins.js";
import { placed } from "../../model/report.js";
import { violationIn } from "../../model/validate.js";
import type { Review } from "../../prove/scan.js";
import { reviewBy } from "../../real/review.js";
import { isInNixChroot } from "../../run/trial.js";
import { ProbeError } from "../../support/errors.js";
import { findProgram } from "../../support/files.js";
import { thisHost } from "../../support/host.js";
import { asObject, textIn } from "../../support/json.js";
import { listed } from "../../support/text.js";

// The arguments that the jobs of configs and of projects share.

/** Reads the `cases` of a Nix expression. A case's place in the list stands for its line. An entry `pinsIn` names a file of pins. */
export function casesOfJob(all: readonly unknown[]): Case[] {
  const fileOf = (entry: unknown) => textIn(asObject(entry)?.pinsIn);
  const entries = all.filter((entry) => fileOf(entry) === undefined);
  const finder = new Finder(thisHost(), ANYWHERE);
  const pins = all.flatMap((entry) => fileOf(entry) ?? []).flatMap((file) => readPins(finder, file));
  const [broken] = finder.found.problems;
  if (broken !== undefined) throw new ProbeError(placed(broken, broken.message));
  const violation = violationIn("rulesFile", { version: 1, cases: entries });
  if (violation !== undefined) throw new ProbeError(violation.text);
  return (entries as CaseEntry[])
    .map((entry, index) => {
      const flaw = flawInCase(entry);
      if (flaw !== undefined) throw new ProbeError(`cases[${index}]: ${flaw}`);
      return caseOf(entry, { file: "cases", line: index + 1 });
    })
    .concat(pins.map(({ pin, origin }) => caseOfPin(pin, origin)));
}

/** A review by the real agents among these folders of programs. None where a job has no such folder. */
export function reviewOfJob(folders: readonly string[]): Review | undefined {
  if (folders.length === 0) return undefined;
  if (!isInNixChroot())
    throw new ProbeError("a real agent is run only in Nix's sandbox on Linux, and this build has none");
  const agentsIn = (path: string) =>
    AGENTS.filter(({ offline }) => offline && findProgram(offline.program, path));
  const stray = folders.find((folder) => agentsIn(folder).length === 0);
  if (stray !== undefined) {
    const programs = AGENTS.flatMap(({ offline }) => offline?.program ?? []);
    throw new ProbeError(
      `\`agent\` must be a package with ${listed(programs, "or")} in its bin, and ${stray} has none`,
    );
  }
  const searchPath = folders.join(":");
  return reviewBy({ only: agentsIn(searchPath).map(({ name }) => name), searchPath });
}
