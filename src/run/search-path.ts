import { chmodSync } from "node:fs";
import { join } from "node:path";
import type { World } from "../model/scenario.js";
import { findProgram, isFile } from "../support/find-program.js";
import { exists } from "../support/paths.js";
import { shellQuote } from "../support/shell-quote.js";
import { posixShell } from "../support/tools.js";
import type { Setup } from "./setup.js";
import { searchPathOf } from "./setup.js";
import type { Workspace } from "./workspace.js";

// The PATH of a trial that lacks a program, or has more.

/** Each folder that has the program is replaced by one of links to the others. */
export function pathWithout(
  { program, others }: NonNullable<World["without"]>,
  setup: Setup,
  workspace: Workspace,
): string {
  return searchPathOf(setup)
    .split(":")
    .map((folder, index) => {
      if (!isFile(join(folder, program))) return folder;
      const standIn = join(workspace.root, `path-${index}`);
      for (const name of others)
        if (isFile(join(folder, name))) workspace.link(join(standIn, name), join(folder, name));
      return standIn;
    })
    .join(":");
}

const folderIn = (workspace: Workspace): string => join(workspace.root, "programs");

/** With a program of each name that notes that it was run, and does nothing. */
export function pathWithStandIns(names: readonly string[], setup: Setup, workspace: Workspace): string {
  for (const name of names) addProgram(name, ': >"$0.ran"', workspace);
  return `${searchPathOf(setup)}:${folderIn(workspace)}`;
}

export function pathWithWrapper(
  { program, code }: NonNullable<World["wrapped"]>,
  setup: Setup,
  workspace: Workspace,
): string {
  const real = findProgram(program, searchPathOf(setup)) ?? "false";
  addProgram(program, `real=${shellQuote(real)}\n${code}`, workspace);
  return `${folderIn(workspace)}:${searchPathOf(setup)}`;
}

function addProgram(name: string, code: string, workspace: Workspace): void {
  const program = join(folderIn(workspace), name);
  workspace.seed(program, `#!${posixShell()}\n${code}\n`);
  chmodSync(program, 0o755);
}

export const wasRun = (name: string, workspace: Workspace): boolean =>
  exists(join(folderIn(workspace), `${name}.ran`));
