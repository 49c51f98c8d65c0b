import type { Agent } from "../../callers/agents.js";
import { AGENTS } from "../../callers/agents.js";
import type { Agents } from "../../prove/real/arena-for.js";
import { isInNixSandbox } from "../../run/sandbox/nix-sandbox.js";
import { ProbeError } from "../../support/errors.js";
import { findProgram } from "../../support/find-program.js";
import { listed } from "../../support/numbers.js";

/** The real agents among these folders of programs. None where a job has no such folder. */
export function agentsIn(folders: readonly string[]): Agents | undefined {
  if (folders.length === 0) return undefined;
  if (!isInNixSandbox())
    throw new ProbeError("a real agent is run only in Nix's sandbox, and this build has none");
  const isIn =
    (folder: string) =>
    ({ offline }: Agent): boolean =>
      offline !== undefined && findProgram(offline.program, folder) !== undefined;
  const stray = folders.find((folder) => !AGENTS.some(isIn(folder)));
  if (stray !== undefined) {
    const programs = AGENTS.flatMap(({ offline }) => offline?.program ?? []);
    throw new ProbeError(
      `\`agent\` must be a package with ${listed(programs, "or")} in its bin, and ${stray} has none`,
    );
  }
  const searchPath = folders.join(":");
  return { only: AGENTS.filter(isIn(searchPath)).map(({ name }) => name), searchPath };
}
