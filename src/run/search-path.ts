import { basename, join } from "node:path";
import type { Scenario, StandIn, World } from "../model/scenario.js";
import { exists, findProgram, isFile } from "../support/files.js";
import { listFolder } from "../support/folders.js";
import { posixShell } from "../support/host.js";
import { shellQuote } from "../support/shell.js";
import { type Setup, searchPathOf } from "./trial.js";
import type { Workspace } from "./workspace.js";

// The PATH of a trial that lacks a program, or has more.

/** Each folder that has the program is replaced by one of links to the others. */
function pathWithout(
  { program, others }: NonNullable<World["without"]>,
  setup: Setup,
  workspace: Workspace,
): string {
  return searchPathOf(setup)
    .split(":")
    .map((folder, index) => {
      if (!isFile(join(folder, program))) return folder;
      const standIn = join(workspace.root, `path-${index}`);
      for (const name of others ?? listFolder(folder).filter((name) => name !== program))
        if (isFile(join(folder, name))) workspace.link(join(standIn, name), join(folder, name));
      return standIn;
    })
    .join(":");
}

const folderIn = (workspace: Workspace): string => join(workspace.root, "programs");

/** A program with a path lies in the project, and is played there. */
export const isProjectFile = ({ program }: StandIn): boolean => program.includes("/");

export function standInScript({ program, argument, fails, output }: StandIn, setup: Setup): string {
  const real = shellQuote(findProgram(program, searchPathOf(setup)) ?? "false");
  return [
    `#!${posixShell()}`,
    ...(argument === undefined ? [] : [`[ "$1" = ${shellQuote(argument)} ] || exec ${real} "$@"`]),
    `: >"$TMPDIR/../ran-${basename(program).replace(/\W/g, "_")}"`,
    `printf %s ${shellQuote(output)}`,
    `exit ${Number(fails)}\n`,
  ].join("\n");
}

/** Undefined where it is the usual one. */
export function pathFor(
  { world: { wrapped = [], without }, event }: Pick<Scenario, "world" | "event">,
  setup: Setup,
  workspace: Workspace,
): string | undefined {
  const scripts = new Map<string, string>();
  for (const { program, code } of wrapped) {
    const real = findProgram(program, searchPathOf(setup)) ?? "false";
    scripts.set(program, `#!${posixShell()}\nreal=${shellQuote(real)}\n${code}\n`);
  }
  for (const one of event.standIns ?? [])
    if (!isProjectFile(one)) scripts.set(one.program, standInScript(one, setup));
  scripts.delete(without?.program ?? "");
  for (const [program, script] of scripts) workspace.seed(join(folderIn(workspace), program), script, 0o755);
  if (scripts.size === 0 && without === undefined) return undefined;
  return `${folderIn(workspace)}:${without ? pathWithout(without, setup, workspace) : searchPathOf(setup)}`;
}

export const wasRun = ({ program }: StandIn, workspace: Workspace): boolean =>
  exists(join(workspace.root, `ran-${basename(program).replace(/\W/g, "_")}`));
