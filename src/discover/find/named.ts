import { type Dirent, readdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isGitHookName, PRE_COMMIT_CONFIG, takesStdin } from "../../callers/git/hooks.js";
import { AGENTS, type Agent, agentNamed, managedFolder } from "../../callers/index.js";
import type { CallerName } from "../../model/names.generated.js";
import { causeOf } from "../../support/errors.js";
import { exists, isFolder, isInside, realPath } from "../../support/files.js";
import { grouped } from "../../support/text.js";
import { findInFile } from "../layouts/file.js";
import { addGitHook, findInHooksFolder } from "../layouts/git.js";
import { findInHome, findInManagedFolder, findInUserFolder } from "../layouts/home.js";
import { findInLefthook } from "../layouts/lefthook.js";
import { lefthookRootOf } from "../layouts/lefthook-config.js";
import {
  findInFrontMatter,
  findInMarketplace,
  findInPlugin,
  pluginReadersOf,
  siteOf,
} from "../layouts/plugin.js";
import { findInPreCommit } from "../layouts/pre-commit.js";
import { findInConfigFolder, findInProject } from "../layouts/project.js";
import { type ConfigNode, field, fieldsOf, plainOf } from "../syntax/node.js";
import { configKindOf } from "../syntax/read.js";
import type { Named } from "./classify.js";
import { ANYWHERE, type Finder, holdsHome } from "./finder.js";

export interface NamedOptions {
  caller?: CallerName;
  trust: boolean;
  excluded: readonly string[];
}

/** Adds the hooks of one file or folder that the user named. */
export function findInNamed(finder: Finder, named: Named, options: NamedOptions): void {
  const { path, kind } = named;
  if (!exists(path)) finder.report("error", path, undefined, "it does not exist");
  else if (isFolder(path)) findInNamedFolder(finder, named, options);
  else findInNamedFile(kind === "user" ? finder.within(ANYWHERE) : finder, named, options.caller);
}

function findInNamedFolder(finder: Finder, named: Named, { trust, excluded }: NamedOptions): void {
  const { path, kind, root, site, config } = named;
  if (kind === "home") findInHome(finder, trust);
  else if (config && config.folder === managedFolder(config.agent))
    findInManagedFolder(finder, config.folder, config.agent);
  else if (kind === "user" && config) findInUserFolder(finder, config.folder, config.agent, trust);
  else if (config) findInConfigFolder(finder, config.folder, site);
  else if (kind === "plugin") findInPlugin(finder, root, pluginReadersOf(finder, root));
  else if (kind === "folder") findUnderFolder(finder, path, excluded);
  // Such as .githooks in a fresh clone, which no config points at yet.
  const hooks = basename(path) === ".git" ? join(path, "hooks") : path;
  const isOnlyGits = (name: string): boolean =>
    isGitHookName(name) && (takesStdin(name) || name.includes("-"));
  const holdsGitHooks = kind !== "home" && finder.list(hooks).some((file) => isOnlyGits(basename(file)));
  if (holdsGitHooks) findInHooksFolder(finder, hooks, kind === "plugin" ? { project: root } : site);
}

function findInNamedFile(finder: Finder, named: Named, given: CallerName | undefined): void {
  const { path: file, kind, site, config } = named;
  const lefthookRoot = lefthookRootOf(file);
  if (isGitHookName(basename(file))) addGitHook(finder, file, site);
  else if (lefthookRoot !== undefined) findInLefthook(finder, lefthookRoot, site);
  else if (basename(file) === PRE_COMMIT_CONFIG) findInPreCommit(finder, dirname(file), site);
  else if (given === "git") finder.report("error", file, undefined, "it is not named like a git hook");
  else if (configKindOf(file) === "markdown") {
    const agent = AGENTS.find(({ name, configs }) => configs.frontMatter && finder.wants(name));
    if (agent !== undefined) findInFrontMatter(finder, { file, agent, site });
  } else if (kind === "plugin") findInPluginFile(finder, named, agentNamed(given));
  else {
    const agent = agentNamed(given) ?? config?.agent ?? guessAgent(finder, file);
    if (agent !== undefined) findInFile(finder, { file, agent, site });
  }
}

/** A manifest stands for its whole plugin. Any other file gives its own hooks, for those who read it. */
function findInPluginFile(finder: Finder, { path: file, root }: Named, given: Agent | undefined): void {
  const agents = given === undefined ? pluginReadersOf(finder, root) : [given];
  const isA = (kind: "manifest" | "marketplace"): boolean =>
    AGENTS.some(({ configs }) => basename(configs.plugins?.[kind] ?? "") === basename(file));
  if (isA("marketplace")) findInMarketplace(finder, root);
  else if (isA("manifest")) findInPlugin(finder, root, agents);
  else {
    const whole = finder.aside();
    findInPlugin(whole, root, agents);
    const own = whole.found.hooks.filter(({ origin }) => realPath(origin.file) === realPath(file));
    const readers =
      own.length > 0 ? own.map(({ caller }) => agentNamed(caller)) : [given ?? guessAgent(finder, file)];
    for (const agent of new Set(readers)) {
      if (agent !== undefined) findInFile(finder, { file, agent, site: siteOf(agent, root) });
    }
  }
}

/** For a file outside any known layout. The guess is always said, since the verdict depends on it. */
function guessAgent(finder: Finder, file: string): Agent | undefined {
  if (configKindOf(file) === "toml")
    return AGENTS.find(({ configs }) => configs.home.files.some((name) => configKindOf(name) === "toml"));
  const root = finder.read(file)?.root;
  const agent = root && (agentByShape(root) ?? AGENTS[0]);
  if (agent === undefined) return undefined;
  const message = `it is read as a config of ${agent.title}; name another with --caller`;
  finder.report("warning", file, undefined, message);
  return agent;
}

function agentByShape(root: ConfigNode): Agent | undefined {
  const hooks = field(root, "hooks");
  const knows = ({ events }: Agent, node: ConfigNode): number =>
    [...fieldsOf(node).keys()].filter((event) => events.includes(event)).length;
  if (hooks === undefined) {
    const sets = [...fieldsOf(root).values()];
    return AGENTS.find(
      (agent) => agent.configs.dialect.namedSets && sets.some((set) => knows(agent, set) > 0),
    );
  }
  const text = JSON.stringify(plainOf(hooks));
  const hasVersion = field(root, "version") !== undefined;
  const alike = AGENTS.filter(({ configs }) => configs.signs?.hasVersion === hasVersion);
  return (
    AGENTS.find(({ configs }) => configs.signs?.keys?.some((key) => text.includes(`"${key}":`))) ??
    alike.sort((a, b) => knows(b, hooks) - knows(a, hooks))[0]
  );
}

const FOLDER_LIMIT = 50_000;
/** Other people's packages, and build output. Hidden folders are left out too. */
const NOT_ENTERED = new Set(["node_modules", "vendor", "venv", "site-packages", "__pycache__", "target"]);

/** Adds every project and plugin at or under `root`, the nearest first. It follows no link. */
function findUnderFolder(finder: Finder, root: string, excluded: readonly string[]): void {
  const folders = [root];
  // The home is for --user: as a project, it would be readable to its hooks.
  const home = realPath(finder.host.home);
  const leftOut = [
    ...excluded,
    ...(holdsHome(root, finder.host) ? [join(root, relative(realPath(root), home))] : []),
  ];
  for (const [index, folder] of folders.entries()) {
    if (index === FOLDER_LIMIT) {
      const message = `it holds more than ${grouped(FOLDER_LIMIT)} folders; name fewer, or exclude some`;
      finder.report("error", root, undefined, message);
      return;
    }
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      const severity = index === 0 ? "error" : "warning";
      finder.report(severity, folder, undefined, `it cannot be read: ${causeOf(error)}`);
    }
    findInProject(finder, folder, new Set(entries.map(({ name }) => name)));
    for (const entry of entries) {
      if (!entry.isDirectory() || entry.name.startsWith(".") || NOT_ENTERED.has(entry.name)) continue;
      const path = join(folder, entry.name);
      if (!leftOut.some((place) => isInside(path, place))) folders.push(path);
    }
  }
}
