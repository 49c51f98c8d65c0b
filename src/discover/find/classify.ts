import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { homeFolder, userFolders } from "../../callers/home.js";
import type { Site } from "../../model/discovery.js";
import { exists, isFolder, isInside, realPath } from "../../support/paths.js";
import type { Agent } from "../layouts/dialects.js";
import { isGitHookName } from "../layouts/git.js";
import { userSite } from "../layouts/home.js";
import { CONFIG_FOLDERS, pluginCallersOf } from "../layouts/project.js";
import { Finder } from "./finder.js";
import { holdsHome } from "./home-bounds.js";

/** What the way to a named file or folder says about it. */
export interface Named {
  path: string;
  /** `user`: in one of the home's config folders. `loose`: in no known layout. */
  kind: "home" | "user" | "project" | "plugin" | "folder" | "loose";
  /** The project, plugin or folder that it belongs to. */
  root: string;
  site: Site;
  /** The agent whose config folder it lies in, and that folder. */
  config?: { caller: Agent; folder: string };
}

/** As far up as from skills/NAME/SKILL.md to its plugin, and one more. */
const LEVELS = 4;

export function classify(path: string): Named {
  const folder = isFolder(path);
  if (folder && realPath(path) === realPath(homeFolder()))
    return { path, kind: "home", root: path, site: {} };
  // A folder is a config folder, or the hooks folder of one; any other is searched as it is.
  const levels = folder ? (basename(path) === "hooks" ? 2 : 1) : LEVELS;
  let root = folder ? path : dirname(path);
  for (let level = 0; level < levels; level++, root = dirname(root)) {
    const named = asConfigFolder(path, root) ?? asPlugin(path, root);
    if (named !== undefined) return named;
  }
  const repository = /^(.+)\/\.git(?:\/hooks(?:\/[^/]+)?)?$/.exec(path)?.[1];
  if (repository !== undefined) return { path, kind: "loose", root: repository, site: projectAt(repository) };
  const here = process.cwd();
  const isHere = isInside(path, here) && !isShared(here);
  if (folder) return { path, kind: "folder", root: path, site: projectAt(isHere ? here : path) };
  if (isHere) return { path, kind: "loose", root: here, site: { project: here } };
  // A project is readable to its hooks, and the folder of a downloaded file is not theirs to read.
  return {
    path,
    kind: "loose",
    root: dirname(path),
    site: isShared(dirname(path)) ? {} : { base: dirname(path) },
  };
}

/** What its files may lead to. The home's own configs have no bounds, and lend none to others. */
export function boundsOf({ path, kind, root, config }: Named): string[] {
  if (kind === "home" || kind === "user") return [];
  return [realPath(kind !== "folder" && isShared(root) ? (config?.folder ?? path) : root)];
}

/** It holds much that has nothing to do with a config that happens to lie in it. */
export function isShared(folder: string): boolean {
  return holdsHome(folder) || ["/tmp", tmpdir(), "/nix/store"].includes(folder);
}

function projectAt(root: string): Site {
  return holdsHome(root) ? {} : { project: root };
}

function asConfigFolder(path: string, folder: string): Named | undefined {
  const [owner] = userFolders().find(([, place]) => place === folder) ?? [];
  if (owner !== undefined) {
    return {
      path,
      kind: "user",
      root: folder,
      site: userSite(owner, folder),
      config: { caller: owner, folder },
    };
  }
  const caller = CONFIG_FOLDERS.get(basename(folder));
  const root = dirname(folder);
  return caller && { path, kind: "project", root, site: projectAt(root), config: { caller, folder } };
}

function asPlugin(path: string, root: string): Named | undefined {
  if (path === root || isGitHookName(basename(path)) || isShared(root) || path.includes("/.git/"))
    return undefined;
  const callers = pluginCallersOf(new Finder([realPath(root)]), root);
  const isPlugin = callers.length > 0 || exists(join(root, ".claude-plugin"));
  return isPlugin ? { path, kind: "plugin", root, site: { pluginRoot: root } } : undefined;
}
