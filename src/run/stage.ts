import { readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Caller, Place } from "../callers/caller.js";
import { homeFolder, homeFolderFor } from "../callers/home.js";
import { fillPlaceholders, scriptsOf } from "../hook/scripts.js";
import { isScript, type Target } from "../hook/target.js";
import type { Settings } from "../prove/settings.js";
import { findProgram, isExecutableFile } from "../support/find-program.js";
import { findTool, findTools } from "../support/tools.js";
import type { Environment, Trial } from "./driver/launch.js";
import { baseEnvironment, searchPathOf } from "./setup.js";
import type { Workspace } from "./workspace.js";

/** Where and how one trial starts the hook. */
export type Stage = Pick<Trial, "argv" | "cwd" | "inheritedEnv" | "env"> & { place: Place };

/** Reaches the project and the plugin through a link whose name has a space, or has none. */
export type PathStyle = "spaced" | "plain";

/** Neither half of a split name exists, so a command that splits it can harm nothing. */
export const SPACED_PREFIX = "before-the-space";
const TRANSCRIPT = '{"type":"user","message":{"role":"user","content":"Tidy the notes."}}\n';
const NOTES = "First line of the notes\n";

export function prepareStage(
  target: Target,
  settings: Settings,
  workspace: Workspace,
  paths?: PathStyle,
): Stage {
  const reach = (folder: string, role: string): string => {
    if (paths === undefined) return folder;
    const link = join(workspace.root, `${paths === "spaced" ? `${SPACED_PREFIX} ` : ""}hookproof-${role}`);
    workspace.link(link, folder);
    return link;
  };
  const project = target.project ?? workspace.project;
  const place: Place = {
    project: reach(project, "project"),
    // A sandbox shows the scratch home at the real one's path.
    home: settings.realHome ? homeFolderFor("--real-home") : settings.isolate ? homeFolder() : workspace.home,
    transcript: join(workspace.root, "transcript.jsonl"),
    file: join(workspace.project, "notes.txt"),
    sessionId: workspace.sessionId,
  };
  if (target.pluginRoot !== undefined) {
    place.plugin = { root: reach(target.pluginRoot, "plugin"), data: reach(workspace.tmp, "data") };
  }
  workspace.seed(place.transcript, TRANSCRIPT);
  workspace.seed(place.file, NOTES);
  if (target.project === undefined) furnishProject(target, settings, workspace);
  if (place.home === workspace.home && /~|HOME/.test(target.command))
    linkScripts(target, settings, workspace, [homeFolder(), workspace.home]);

  const variables = settings.caller.variables(place);
  return {
    place,
    argv: argvOf(target, settings, variables),
    cwd: target.cwd ?? project,
    inheritedEnv: baseEnvironment(settings),
    env: { HOME: place.home, TMPDIR: workspace.tmp, ...variables, ...settings.env },
  };
}

/** The caller's variables as they would be outside a trial. */
export function callerVariables(
  { base: project, pluginRoot: root }: Target,
  { caller }: Settings,
): Environment {
  const plugin = root === undefined ? undefined : { root, data: root };
  return caller.variables({ project, home: homeFolder(), transcript: "", file: "", sessionId: "", plugin });
}

/** Those and the user's, for finding the files that a command names. */
export function realVariables(target: Target, settings: Settings): Environment {
  return {
    HOME: homeFolder(),
    PATH: searchPathOf(settings),
    ...callerVariables(target, settings),
    ...settings.env,
  };
}

function argvOf(target: Target, settings: Settings, variables: Environment): readonly string[] {
  const { launch } = target;
  const { caller } = settings;
  if (launch.kind === "exec")
    return target.placeholders ? fillPlaceholders(launch.argv, variables) : launch.argv;
  return [shellFor(caller, settings), "-c", caller.rewrite?.(launch.line, variables) ?? launch.line];
}

function furnishProject(target: Target, settings: Settings, workspace: Workspace): void {
  for (const [path, text] of Object.entries(settings.caller.projectFiles ?? {})) {
    workspace.seed(join(workspace.project, path), text);
  }
  linkScripts(target, settings, workspace, [target.base, workspace.project]);
}

/** Lets a command line find its scripts in a scratch folder that stands in for a real one. */
function linkScripts(
  target: Target,
  settings: Settings,
  workspace: Workspace,
  [real, scratch]: [string, string],
): void {
  if (target.launch.kind === "exec" && !target.placeholders) return;
  const paths = scriptsOf(target, realVariables(target, settings)).map((script) => relative(real, script));
  const entries = paths
    .filter((path) => !path.startsWith("../") && path !== "notes.txt")
    .flatMap((path) => {
      // A script's folder brings what it sources, but all of the project or of .claude is too much.
      const folder = dirname(path);
      if (!/^\.[^/]*$/.test(folder)) return folder;
      const siblings = readdirSync(join(real, folder)).map((name) => join(folder, name));
      return siblings.filter(
        (sibling) => sibling === path || (folder !== "." && isScript(join(real, sibling))),
      );
    });
  for (const entry of new Set(entries)) {
    if (!entries.some((outer) => entry.startsWith(`${outer}/`)))
      workspace.link(join(scratch, entry), join(real, entry));
  }
}

function shellFor(caller: Caller, settings: Settings): string {
  const { sh } = findTools();
  if (caller.shell === "sh") return isExecutableFile("/bin/sh") ? "/bin/sh" : sh;
  // An account's shell differs from user to user; bash is what such commands are written for.
  return findProgram("bash", searchPathOf(settings)) ?? findTool("bash") ?? sh;
}
