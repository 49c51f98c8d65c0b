import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { FINDING_CODES } from "../model/names.generated.js";
import { ProbeError } from "../support/errors.js";
import { nearestName } from "../support/nearest-name.js";
import { realPath } from "../support/paths.js";
import { show } from "./output.js";

export function define(command: Command): void {
  command
    .usage("[CODE]")
    .description("Prints the page of a finding: what it means, examples, and the fix.")
    .argument("[CODE]", "such as unread-stdin; without it, the list of all")
    .action(explain);
}

function explain(given: string | undefined): void {
  if (given === undefined) {
    const summaries = FINDING_CODES.map(
      (code) => `  ${`${code}:`.padEnd(20)}${pageOf(code).split("\n\n")[1]?.replaceAll("\n", " ")}\n`,
    );
    show(summaries.join(""));
    return;
  }
  // As a report prints it.
  const name = /\[(.*)\]/.exec(given)?.[1] ?? given;
  const code = FINDING_CODES.find((known) => known === name);
  const meant = nearestName(name, FINDING_CODES);
  if (code === undefined)
    throw new ProbeError(
      `there is no finding "${name}"${meant ? `. Did you mean ${meant}?` : "; probe explain lists them"}`,
    );
  process.stdout.write(pageOf(code));
}

/** Without its links, which lead nowhere from a terminal. */
function pageOf(code: string): string {
  // Nix keeps the pages out of the bundle, so that a change to one reruns no proof.
  const folder = process.env.HOOKPROOF_PAGES ?? join(dirname(realPath(process.argv[1] ?? "")), "../pages");
  return readFileSync(join(folder, `${code}.md`), "utf8").replace(/\[([^[\]]+)\]\([\w./#-]+\)/g, "$1");
}
