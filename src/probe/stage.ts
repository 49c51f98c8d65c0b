import { homedir } from "node:os";
import { join, relative } from "node:path";
import type { Caller, Place } from "../callers/types.js";
import { findProgram, isExecutableFile } from "../target/find-program.js";
import { scriptsOf } from "../target/scripts.js";
import type { Target } from "../target/target.js";
import { findTool, findTools } from "../trial/tools.js";
import type { Environment, Trial } from "../trial/types.js";
import type { Workspace } from "../trial/workspace.js";
import { baseEnvironment, searchPathOf } from "./environment.js";
import type { Settings } from "./options.js";

/** Where and how one trial starts the hook. */
export type Stage = Pick<Trial, "argv" | "cwd" | "inheritedEnv" | "env" | "launcher"> & { place: Place };

const TRANSCRIPT = '{"type":"user","message":{"role":"user","content":"Tidy the notes."}}\n';
const NOTES = "First line of the notes\n";

export function prepareStage(target: Target, settings: Settings, workspace: Workspace): Stage {
  const { caller } = settings;
  const place: Place = {
    project: target.project ?? workspace.project,
    home: settings.realHome ? homedir() : workspace.home,
    transcript: join(workspace.root, "transcript.jsonl"),
    file: join(workspace.project, "notes.txt"),
    sessionId: workspace.sessionId,
    plugin: target.pluginRoot === undefined ? undefined : { root: target.pluginRoot, data: workspace.tmp },
  };
  workspace.seed(place.transcript, TRANSCRIPT);
  workspace.seed(place.file, NOTES);
  if (target.project === undefined) furnishProject(target, settings, workspace);

  const { launch } = target;
  return {
    place,
    argv: launch.kind === "exec" ? launch.argv : [shellFor(caller, settings), "-c", launch.line],
    cwd: target.cwd ?? place.project,
    inheritedEnv: baseEnvironment(settings),
    env: { HOME: place.home, TMPDIR: workspace.tmp, ...caller.variables(place), ...settings.env },
  };
}

/** The variables as they would be outside a trial, for finding the files that a command names. */
export function realVariables(target: Target, settings: Settings): Environment {
  const { base: project, pluginRoot: root } = target;
  const plugin = root === undefined ? undefined : { root, data: root };
  const place = { project, home: homedir(), transcript: "", file: "", sessionId: "", plugin };
  return {
    HOME: place.home,
    PATH: searchPathOf(settings),
    ...settings.caller.variables(place),
    ...settings.env,
  };
}

/** Gives a scratch project the caller's files, and a way to the scripts that a command line names. */
function furnishProject(target: Target, settings: Settings, workspace: Workspace): void {
  const scripts = target.launch.kind === "shell" ? scriptsOf(target, realVariables(target, settings)) : [];
  const linked = new Set(
    scripts
      .map((script) => relative(target.base, script).split("/")[0] ?? "..")
      .filter((name) => name !== ".." && name !== "notes.txt"),
  );
  for (const name of linked) workspace.link(name, join(target.base, name));
  for (const [path, text] of Object.entries(settings.caller.projectFiles ?? {})) {
    if (!linked.has(path.split("/")[0] ?? "")) workspace.seed(join(workspace.project, path), text);
  }
}

function shellFor(caller: Caller, settings: Settings): string {
  const { sh } = findTools();
  if (caller.shell === "sh") return isExecutableFile("/bin/sh") ? "/bin/sh" : sh;
  // An account's shell differs from user to user; bash is what such commands are written for.
  return findProgram("bash", searchPathOf(settings)) ?? findTool("bash") ?? sh;
}
