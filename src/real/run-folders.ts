import { join, resolve } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { parse } from "unbash";
import type { Scene } from "../callers/session.js";
import { BRANCHES, WORDS } from "../events/catalog.js";
import { type Action, isInProject } from "../model/action.js";
import type { Sandbox } from "../run/sandbox/sandbox.js";
import { linkAll, projectFor } from "../run/stage.js";
import { baseEnvironment, type Setup, searchPathOf } from "../run/trial.js";
import { filesFor } from "../run/trial-files.js";
import type { Files, Workspace } from "../run/workspace.js";
import { argvOf, shellNodes } from "../source/shell-words.js";
import { attempt } from "../support/errors.js";
import { exists, findProgram, isFolder, readStart } from "../support/files.js";
import { posixShell } from "../support/host.js";
import { isJsonObject, type Json, type JsonObject, mapValues } from "../support/json.js";
import { SHELL_WORDS, shellQuote } from "../support/shell.js";
import { sha256 } from "../support/text.js";
import type { AgentSetup } from "./agent-setup.js";
import { MODEL_URL, type Session } from "./session.js";

// The folders, files and variables of one run of a real agent.

/** A file that the agent reads ends in it, so that the model's request shows the read. */
export const READ_MARK = "hookproof-was-read";

export interface AgentStep {
  action: Action;
  /** To lay in the project. The steps of one run have the same. */
  files?: Readonly<Record<string, string>>;
  /** The files whose text is expected afterwards. */
  watched?: readonly string[];
  /** The commands of the hooks that are registered for its events. */
  hooks: readonly string[];
  /** What a hook is expected to make of its command. */
  rewritten?: string;
  /** No stand-in can note its command, so a line is added to it. */
  addsLine?: boolean;
  /** The file to write is there and must stay, as the hooks depend on it. */
  keepsFile?: boolean;
}

type RunFolders = Omit<Session, "prompt" | "calls" | "mostTurns" | "timeoutMs"> & {
  /** Where the agent finds an action's file. */
  inside(path: string): string;
  /** Where a change to it shows, out here. */
  outside(path: string): string;
};

export async function layOutRun(
  setup: AgentSetup,
  steps: readonly AgentStep[],
  withoutHooks: boolean,
  workspace: Workspace,
): Promise<RunFolders> {
  const { agent, program, sandbox, cache, homeFiles, projectFiles, plugins, target, host, signal } = setup;
  const given = steps[0]?.files ?? {};
  const { offline, configs } = agent;
  const home = sandbox === undefined ? workspace.home : host.home;
  const scene: Scene = { url: MODEL_URL, project: "", home, cache, withoutHooks, plugins };
  const written = steps.flatMap(({ action: { write }, keepsFile }) =>
    write === undefined || keepsFile ? [] : write,
  );
  const touched = written.map((path): [string, string] => [path, ""]);
  for (const { action } of steps) {
    const { edit, read, old = WORDS.content } = action;
    if (edit !== undefined) touched.push([edit, given[edit] ?? old]);
    if (read !== undefined) touched.push([read, `${given[read] ?? ""}\n${READ_MARK}\n`]);
  }
  // Agents look for a project's config at the top of a repository.
  const needsRepository = target.project === undefined || !exists(join(target.project, ".git"));
  const laid: Files = { ...projectFiles, ...given };
  const inProject = (path: string): string | undefined =>
    laid[path]?.toString() ?? (target.project && shownText(join(target.project, path), sandbox));
  const files = {
    ...(await filesFor({ repository: needsRepository ? { branch: BRANCHES.topic } : undefined }, setup)),
    ...{ ...laid, ...withSettings(offline.projectSettings?.(scene), inProject) },
    ...Object.fromEntries(
      touched.filter(([path]) => isInProject(path)).map(([path, text]) => [join(path), text]),
    ),
  };
  const laidIn = target.project === undefined ? undefined : sandbox?.lay(workspace, files);
  scene.project = laidIn === undefined ? laidApart(files, setup, workspace) : (target.project as string);

  const inHome = touched
    .filter(([path]) => path.startsWith("~/") && isInProject(path.slice(2)))
    .map(([path, text]) => [path.slice(2), text]);
  const inOwnHome = (path: string): string | undefined =>
    homeFiles[path]?.toString() ?? (setup.linksHome ? shownText(join(host.home, path)) : undefined);
  const settings = withSettings(offline.homeSettings?.(scene), inOwnHome);
  workspace.seedAll(workspace.home, { ...homeFiles, ...Object.fromEntries(inHome), ...settings });
  // The agent's folder is always the usual one, since a variable that moves it leads out of the scratch home.
  const { folder, movedBy } = configs.home;
  const moved = movedBy && setup.env[movedBy.variable];
  const unmoved = movedBy && moved && { [movedBy.variable]: movedBy.inner ? home : join(home, folder) };
  if (setup.linksHome) {
    const own = moved && resolve(moved, movedBy.inner ?? "");
    if (own && isFolder(own)) linkAll(workspace, own, join(workspace.home, folder));
    linkAll(workspace, host.home, workspace.home);
  }

  const commands = steps.flatMap(({ action, rewritten }) => [action.command ?? [], rewritten ?? []].flat());
  const searchPath = searchPathOf(setup);
  const under = (project: string, ownHome: string) => (path: string) =>
    path.startsWith("~/") ? join(ownHome, path.slice(2)) : resolve(project, path);
  const inside = under(scene.project, home);
  const launcher = sandbox?.launcher(workspace, scene.project);
  return {
    launcher: launcher === undefined ? [] : [...launcher.argv, "--bind", cache, cache],
    folder: workspace.root,
    offline,
    signal,
    argv: [program, ...offline.args(scene), ...offline.permissions],
    cwd: scene.project,
    env: {
      ...baseEnvironment(setup),
      ...{ ...setup.env, ...unmoved },
      ...{ HOME: home, TMPDIR: workspace.tmp, BASH_ENV: layShellLogger(workspace) },
      SHELL: findProgram("bash", searchPath) ?? posixShell(),
      PATH: `${layStandIns(commands, searchPath, workspace)}:${searchPath}`,
      ...offline.env(scene),
    },
    // Most agents write over no file that they have not read.
    removals: written.filter((path) => isInProject(path.replace(/^~\//, ""))).map(inside),
    inside,
    outside: under(laidIn ?? scene.project, workspace.home),
  };
}

/** A link in a project must not bring a hidden file into the sandbox. */
function shownText(file: string, sandbox?: Sandbox): string | undefined {
  return sandbox?.shows(file) === false ? undefined : readStart(file, Infinity)?.toString();
}

function laidApart(files: Files, setup: Setup, workspace: Workspace): string {
  if (setup.target.project === undefined) workspace.seedAll(workspace.project, files);
  return projectFor(setup, files, workspace);
}

// Tells whether an action went ahead by what it leaves, since an agent's own account may be rewritten by a hook.

/** The log that stand-ins and shells append to. */
export const logIn = (workspace: Workspace): string => join(workspace.root, "run.log");

const PLAIN_WORD = /^[\w@%+=:,./-]+$|^'[^']*'$|^"[^"$`\\]*"$/;

export const markOf = (command: string): string => `ran ${sha256(command).slice(0, 16)}`;

/** The program that a command starts first, and a `case` pattern for its arguments. None where a shell starts none. */
export function firstProgramOf(command: string): { name: string; pattern: string } | undefined {
  const first = shellNodes(parse(command)).find((node) => node.type === "Command");
  const opens = first !== undefined && command.slice(0, first.pos).trim() === "";
  const [name = "", ...args] = opens ? argvOf(first).map(({ text }) => text) : [];
  if (!/^\w[\w.+-]*$/.test(name) || SHELL_WORDS.has(name) || /^(?:ba|z)?sh$|^node$|^env$/.test(name))
    return undefined;
  const parts = args.map((word) =>
    PLAIN_WORD.test(word) ? shellQuote(word.replace(/^["']|["']$/g, "")) : "*",
  );
  return { name, pattern: parts.join("' '") || "''" };
}

/**
 * Puts a stand-in for each command's first program in a folder for PATH. With that command's arguments it
 * only notes the call, so the hooks see the very text and nothing is carried out.
 */
function layStandIns(commands: readonly string[], searchPath: string, workspace: Workspace): string {
  const folder = join(workspace.root, "noting");
  const arms = new Map<string, string[]>();
  for (const command of commands) {
    const first = firstProgramOf(command);
    const note = `echo ${shellQuote(markOf(command))} >>${shellQuote(logIn(workspace))}; noted=1`;
    if (first)
      arms.set(first.name, [...(arms.get(first.name) ?? []), `case $* in ${first.pattern}) ${note} ;; esac`]);
  }
  for (const [name, own] of arms) {
    const real = findProgram(name, searchPath);
    const otherwise =
      real === undefined ? `echo "${name}: not found" >&2; exit 127` : `exec ${shellQuote(real)} "$@"`;
    const lines = [`#!${posixShell()}`, "noted=", ...own, '[ -z "$noted" ] || exit 0', otherwise, ""];
    workspace.seed(join(folder, name), lines.join("\n"), 0o755);
  }
  return folder;
}

/** For a command that no stand-in can note. It is really run, in the sandbox, and hooks see the added line. */
export function withLogLine(command: string, workspace: Workspace): string {
  return `${command}\nprintf '%s\\n' ${shellQuote(markOf(command))} | tee -a ${shellQuote(logIn(workspace))}`;
}

/** A file for BASH_ENV, with which each bash notes the command line that it was given. */
function layShellLogger(workspace: Workspace): string {
  const file = join(workspace.root, "log.bash");
  workspace.seed(
    file,
    // Cut first, since bash takes many seconds to replace in a long text.
    `_line=\${BASH_EXECUTION_STRING:0:2000}\nprintf 'line %s\\n' "\${_line//$'\\n'/ }" >>${shellQuote(logIn(workspace))}\nunset _line\n`,
  );
  return file;
}

/** Whether a part of the log shows one of these hooks. An agent may fill in variables, so those are left out. */
export function logShowsHook(log: string, hooks: readonly string[]): boolean {
  const lines = log.split("\n").filter((line) => line.startsWith("line "));
  return hooks.some((command) => {
    const words =
      command
        .slice(0, 1000)
        .replace(/\$\{?\w+/g, " ")
        .match(/[\w.-]{2,}(?=\W|$)/g)
        ?.slice(0, 8) ?? [];
    return lines.some((line) => words.every((word) => line.includes(word)));
  });
}

/** The files with these settings in them. The rest of each text stays as it is, faults and all. */
export function withSettings(settings: JsonObject | undefined, textOf: (path: string) => string | undefined) {
  return mapValues(settings ?? {}, (own, path) => withValue(textOf(path) ?? "{}", [], own));
}

function withValue(text: string, keys: readonly string[], value: Json | undefined): string {
  return isJsonObject(value)
    ? Object.entries(value).reduce((result, [key, inner]) => withValue(result, [...keys, key], inner), text)
    : (attempt(() => applyEdits(text, modify(text, [...keys], value, {}))) ?? text);
}
