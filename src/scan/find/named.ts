import { basename, dirname, join } from "node:path";
import { callerNamed } from "../../callers/index.js";
import type { CallerName } from "../../callers/types.js";
import type { Agent } from "../layouts/dialects.js";
import { findInFile } from "../layouts/file.js";
import { addGitHook, findInHooksFolder, isGitHookName, takesStdin } from "../layouts/git.js";
import { findInHome, findInUserFolder, holdsHome, userFolders, userSite } from "../layouts/home.js";
import { findInFrontMatter } from "../layouts/markdown.js";
import { findInMarketplace, findInPlugin, siteOf } from "../layouts/plugin.js";
import { CONFIG_FOLDERS, findInConfigFolder, pluginCallersOf } from "../layouts/project.js";
import { field, fieldsOf, isObject, type Node, plainOf } from "../syntax/node.js";
import type { Site } from "../types.js";
import { exists, type Finder, isFolder, isInside, realPath } from "./finder.js";
import { findUnderFolder } from "./walk.js";

/** What the way to a named file or folder says about it. */
export interface Named {
  path: string;
  kind: "home" | "user" | "project" | "plugin" | "folder" | "loose";
  /** The project, plugin or folder that it belongs to. */
  root: string;
  /** The agent whose config folder it lies in, and that folder. */
  config?: { caller: Agent; folder: string };
}

export function classify(path: string, finder: Finder): Named {
  const folder = isFolder(path);
  if (folder && holdsHome(path)) return { path, kind: "home", root: path };
  const ancestors = [folder ? path : dirname(path)];
  while (ancestors.length < 4) ancestors.push(dirname(ancestors.at(-1) ?? "/"));
  const users = userFolders();
  for (const [distance, root] of ancestors.entries()) {
    // A folder is a config folder, or the hooks folder of one; anything else is searched as it is.
    if (folder && distance > (basename(path) === "hooks" ? 1 : 0)) break;
    const user = users.find(([, place]) => place === root);
    if (user !== undefined) return { path, kind: "user", root, config: { caller: user[0], folder: root } };
    const caller = CONFIG_FOLDERS.get(basename(root));
    if (caller !== undefined)
      return { path, kind: "project", root: dirname(root), config: { caller, folder: root } };
    const mayBePlugin = !isGitHookName(basename(path)) && (!folder || distance > 0) && !holdsHome(root);
    const isPlugin = (): boolean =>
      pluginCallersOf(finder.aside([realPath(root)]), root).length > 0 ||
      exists(join(root, ".claude-plugin"));
    if (mayBePlugin && isPlugin()) return { path, kind: "plugin", root };
  }
  if (folder && !/\/\.git(?:\/hooks)?$/.test(path)) return { path, kind: "folder", root: path };
  const repository = /^(.*)\/\.git(?:\/|$)/.exec(path)?.[1];
  const here = isInside(path, process.cwd()) && !holdsHome(process.cwd()) ? process.cwd() : dirname(path);
  return { path, kind: "loose", root: repository || here };
}

export interface NamedOptions {
  caller?: CallerName;
  trust: boolean;
  excluded: readonly string[];
}

export function findInNamed(finder: Finder, named: Named, options: NamedOptions): void {
  const { path, kind, root, config } = named;
  const site = siteOfNamed(named);
  if (!exists(path)) finder.report("error", path, undefined, "it does not exist");
  else if (kind === "home") findInHome(finder, options.trust);
  else if (!isFolder(path))
    findInNamedFile(kind === "user" ? finder.within(["/"]) : finder, named, options.caller);
  else if (config !== undefined) {
    if (kind === "user") findInUserFolder(finder, config.folder, config.caller, options.trust);
    else findInConfigFolder(finder, config.folder, config.caller, site);
  } else if (kind === "plugin") findInPlugin(finder, root, pluginCallersOf(finder, root));
  else {
    if (kind === "folder") findUnderFolder(finder, path, options.excluded);
    const hooks = basename(path) === ".git" ? join(path, "hooks") : path;
    if (!finder.list(hooks).some((file) => takesStdin(basename(file)))) return;
    const isHere = kind === "folder" && isInside(path, process.cwd()) && !holdsHome(process.cwd());
    findInHooksFolder(finder, hooks, isHere ? { project: process.cwd() } : site);
  }
}

function siteOfNamed({ kind, root, config }: Named): Site {
  if (kind === "user" && config !== undefined) return userSite(config.caller, config.folder);
  // The folder of a file in the store or in /tmp is no project, and holds much else.
  const isShared = holdsHome(root) || (kind === "loose" && /^\/(?:tmp|nix\/store)$/.test(root));
  return isShared ? {} : { project: root };
}

function findInNamedFile(finder: Finder, named: Named, given: CallerName | undefined): void {
  const { path: file, kind, root, config } = named;
  const site = siteOfNamed(named);
  if (isGitHookName(basename(file))) addGitHook(finder, file, site);
  else if (given === "git") finder.report("error", file, undefined, "it is not named like a git hook");
  else if (file.endsWith(".md"))
    findInFrontMatter(finder, file, kind === "plugin" ? { pluginRoot: root } : site);
  else if (kind === "plugin") findInPluginFile(finder, named, given);
  else {
    const caller = given ?? config?.caller ?? guessCaller(finder, file);
    if (caller !== undefined) findInFile(finder, { file, caller, site });
  }
}

/** A manifest stands for its whole plugin. Any other file gives its own hooks, for those who read it. */
function findInPluginFile(finder: Finder, { path: file, root }: Named, given: Agent | undefined): void {
  const callers = given === undefined ? pluginCallersOf(finder, root) : [given];
  if (basename(file) === "marketplace.json") findInMarketplace(finder, root);
  else if (/^(?:plugin|gemini-extension)\.json$/.test(basename(file))) findInPlugin(finder, root, callers);
  else {
    const whole = finder.aside();
    findInPlugin(whole, root, callers);
    const own = whole.found.hooks.filter(({ origin }) => realPath(origin.file) === realPath(file));
    const readers =
      own.length > 0 ? own.map(({ caller }) => caller as Agent) : [given ?? guessCaller(finder, file)];
    for (const caller of new Set(readers)) {
      if (caller !== undefined) findInFile(finder, { file, caller, site: siteOf(caller, root) });
    }
  }
}

/** For a file outside any known layout. The guess is always said, since the verdict depends on it. */
function guessCaller(finder: Finder, file: string): Agent | undefined {
  if (file.endsWith(".toml")) return "codex";
  const root = finder.read(file)?.root;
  if (root === undefined) return undefined;
  const caller = callerByShape(root);
  const message = `it is read as a config of ${callerNamed(caller).title}; name another with --caller`;
  finder.report("warning", file, undefined, message);
  return caller;
}

function callerByShape(root: Node): Agent {
  const hooks = field(root, "hooks");
  const knows = (caller: Agent, node: Node | undefined): number =>
    [...fieldsOf(node).keys()].filter((event) => callerNamed(caller).events.includes(event)).length;
  if (hooks === undefined) {
    return [...fieldsOf(root).values()].some((node) => isObject(node) && knows("agy", node) > 0)
      ? "agy"
      : "claude";
  }
  if (/"(?:bash|powershell|exec|timeoutSec)":/.test(JSON.stringify(plainOf(hooks)))) return "copilot";
  const candidates: Agent[] =
    field(root, "version") === undefined ? ["claude", "gemini"] : ["cursor", "copilot"];
  return candidates.reduce((best, caller) => (knows(caller, hooks) > knows(best, hooks) ? caller : best));
}
