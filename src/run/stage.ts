import { chmodSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { NOTES, NOWHERE, type Place, WORDS } from "../events/catalog.js";
import { fillPlaceholders, isScript, scriptsOf } from "../hook/target.js";
import type { Scenario, ScenarioEvent } from "../model/scenario.js";
import { exists, findProgram, isInside } from "../support/files.js";
import { type Environment, findTool, posixShell } from "../support/host.js";
import { mapValues } from "../support/json.js";
import type { Launch } from "./driver/launch.js";
import { commitsIn, WORKTREE_GIT_FOLDER } from "./repository-states.js";
import { sampleOf, transcriptOf } from "./sample.js";
import type { Relocation } from "./sandbox/backend.js";
import type { Sandbox } from "./sandbox/sandbox.js";
import { isProjectFile, pathFor } from "./search-path.js";
import type { Setup } from "./trial.js";
import { baseEnvironment, expandedConfig, isInNixSandbox, realVariables, searchPathOf } from "./trial.js";
import { filesFor, guessedFileOf, isLaidInProject } from "./trial-files.js";
import { copyOrLayProject, type Files, layProject, survey, type Workspace } from "./workspace.js";

/** Where and how one trial starts the hook. */
export type Stage = Pick<Launch, "argv" | "cwd" | "inheritedEnv" | "env"> & {
  place: Place;
  /** Where a change to the project's files shows, out here. */
  writes: string;
  relocation: Relocation | undefined;
};

/** Neither half of a split name exists, so a command that splits it can harm nothing. */
export const SPACED_PREFIX = "before-the-space";

export async function prepareStage(
  setup: Setup,
  { world, event }: Scenario,
  workspace: Workspace,
  sandbox?: Sandbox,
): Promise<Stage> {
  const { paths, env, line } = world;
  const folder = event.repository?.state === "nested" ? setup.caller.worktreeFolder : world.folder;
  const [file, standIns] = [guessedFileOf(event), event.standIns ?? []];
  const { target, caller, host } = setup;
  const files = await filesFor(event, setup);
  const reach = (folder: string, role: string): string => {
    if (paths === undefined) return folder;
    const link = join(workspace.root, `${paths === "spaced" ? `${SPACED_PREFIX} ` : ""}hookproof-${role}`);
    workspace.link(link, folder);
    return link;
  };
  const laidIn = target.project && (files || file) && sandbox?.lay(workspace, files ?? {});
  // An ordinary event's file lies in the project too, where a sandbox can put it there.
  const notes = file === undefined && sandbox ? notesFor(setup, event) : undefined;
  const laid = files && folder !== undefined ? { ...files, [`${folder}/`]: "" } : files;
  const relocation = sandbox?.relocate?.(workspace, { ...notes, ...laid });
  const hasNotes = notes && (relocation ?? (!(files && !laidIn) && sandbox?.lay(workspace, notes)));
  const { inward = (text: string) => text, folderFor = inward } = relocation ?? {};
  const project =
    relocation && target.project
      ? folderFor(target.project)
      : projectFor(setup, laidIn ? undefined : laid, workspace);
  const ownFolder =
    target.cwd && target.project && isInside(target.cwd, target.project)
      ? join(project, relative(target.project, target.cwd))
      : target.cwd && folderFor(target.cwd);
  const place: Place = {
    project: reach(project, "project"),
    cwd: folder && join(project, folder),
    // A sandbox with mounts shows the scratch home at the real one's path.
    home: setup.realHome || (setup.isolate && !relocation) ? host.home : workspace.home,
    transcript: join(workspace.root, "transcript.jsonl"),
    file: file === undefined ? join(hasNotes ? project : workspace.project, NOTES) : join(project, file),
    sessionId: workspace.sessionId,
    ...commitsIn(files),
    ...(files && ".git" in files && { gitFolder: join(project, WORKTREE_GIT_FOLDER) }),
  };
  if (target.pluginRoot !== undefined) {
    place.plugin = {
      root: reach(folderFor(target.pluginRoot), "plugin"),
      data: reach(workspace.tmp, "data"),
    };
  }
  if (world.transcript !== "unwritten")
    workspace.seed(place.transcript, transcriptOf(setup, event, place, world.transcript === "long"));
  if (world.past) workspace.seed(`${workspace.sharedTmp}/`, "");
  for (const [path, text] of Object.entries(event.files ?? {}).filter(([path]) => !isLaidInProject(path)))
    workspace.seed(
      path.replace(/^~|^\/tmp/, (start) => (start === "~" ? workspace.home : workspace.sharedTmp)),
      text,
    );
  if (file === undefined && !hasNotes) workspace.seed(place.file, WORDS.content);
  if (target.project === undefined) {
    for (const [path, text] of Object.entries(
      place.gitFolder ? (files ?? {}) : { ...caller.projectFiles, ...files },
    ))
      workspace.seed(join(project, path), text);
    linkScripts(setup, workspace, target.base, project);
  }
  if (setup.linksHome) linkAll(workspace, host.home, workspace.home);
  else if (!setup.realHome && !setup.isolate && /~|HOME/.test(target.command))
    linkScripts(setup, workspace, host.home, workspace.home);

  for (const { program } of standIns.filter(isProjectFile))
    chmodSync(join(laidIn || project, program), 0o755);
  const variables = caller.variables(place, setup.event);
  const cwd = ownFolder ?? place.cwd ?? project;
  const folders = { HOME: place.home, TMPDIR: workspace.tmp };
  const PATH = pathFor({ world, event }, setup, workspace);
  const given = {
    ...folders,
    ...relocation?.env,
    ...variables,
    ...setup.env,
    ...event.env,
    ...env,
    ...(PATH && { PATH }),
  };
  const loaded = expandedConfig(setup, given, variables, { ...folders, PWD: cwd });
  return {
    place,
    relocation,
    writes: laidIn || project,
    argv: argvOf(
      line === undefined ? setup : { ...setup, target: { ...target, launch: { kind: "shell", line } } },
      variables,
      loaded.expandLine,
    ).map((word) =>
      target.project && needsCopy(setup)
        ? word.replaceAll(`${target.project}/`, () => `${project}/`)
        : inward(word),
    ),
    cwd,
    inheritedEnv: mapValues(baseEnvironment(setup), inward),
    env: mapValues(loaded.env, inward),
  };
}

function notesFor(setup: Setup, event: ScenarioEvent): Files | undefined {
  const { project } = setup.target;
  if (project === undefined || setup.copiesProject || event.files || exists(join(project, NOTES)))
    return undefined;
  const sample = sampleOf(setup, event, { ...NOWHERE, file: `/${NOTES}` });
  const namesIt = sample.kind === "json" && JSON.stringify(sample.value).includes(`/${NOTES}`);
  return namesIt ? { [NOTES]: WORDS.content } : undefined;
}

/** A commit's hooks format, stage and stash as a matter of course. With no sandbox, only a copy keeps that from the real project. */
export function needsCopy({
  caller,
  event,
  isolate,
  handling,
}: Pick<Setup, "caller" | "event" | "isolate" | "handling">): boolean {
  return (
    !isolate && (caller.worksOnStage?.(event) === true || handling.picking !== undefined) && !isInNixSandbox()
  );
}

export function projectFor(setup: Setup, files: Files | undefined, workspace: Workspace): string {
  const { project } = setup.target;
  if (project === undefined) return workspace.project;
  if (setup.copiesProject || (needsCopy(setup) && survey(project).isSmall))
    return copyOrLayProject(project, files ?? {}, workspace);
  return files === undefined ? project : layProject(project, files, workspace);
}

function argvOf(setup: Setup, variables: Environment, expand: (line: string) => string): readonly string[] {
  const { launch, placeholders } = setup.target;
  if (launch.kind === "exec") return placeholders ? fillPlaceholders(launch.argv, variables) : launch.argv;
  const line = expand(launch.whole ?? launch.line);
  return [shellFor(setup), "-c", setup.caller.rewrite?.(line, variables) ?? line];
}

/** Lets a command line find its scripts in a scratch folder that stands in for a real one. */
function linkScripts(setup: Setup, workspace: Workspace, real: string, scratch: string): void {
  const { target } = setup;
  if (target.launch.kind === "exec" && !target.placeholders) return;
  const paths = scriptsOf(target, realVariables(setup)).map((script) => relative(real, script));
  const entries = paths
    .filter((path) => !path.startsWith("../") && path !== NOTES)
    .flatMap((path) => {
      // A script's folder brings what it sources, but all of the project or of an agent's folder is too much.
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

/** File by file: through a linked folder, one trial would see what another wrote. */
export function linkAll(workspace: Workspace, real: string, scratch: string): void {
  for (const entry of readdirSync(real, { withFileTypes: true })) {
    const [source, path] = [join(real, entry.name), join(scratch, entry.name)];
    if (entry.isDirectory()) {
      workspace.seed(`${path}/`, "");
      linkAll(workspace, source, path);
    } else workspace.link(path, source);
  }
}

function shellFor(setup: Setup): string {
  if (setup.caller.shell === "sh") return posixShell();
  // An account's shell differs from user to user; bash is what such commands are written for.
  return findProgram("bash", searchPathOf(setup)) ?? findTool("bash") ?? posixShell();
}
