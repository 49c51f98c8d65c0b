import { isAbsolute, join, resolve } from "node:path";
import { homeFolder, userFolders } from "../../callers/home.js";
import type { Site } from "../../model/discovery.js";
import { exists, isFolder, realPath } from "../../support/paths.js";
import { ANYWHERE, type Finder } from "../find/finder.js";
import { holdsHome } from "../find/home-bounds.js";
import { field, fieldsOf, itemsOf, textOf } from "../syntax/node.js";
import type { Agent } from "./dialects.js";
import { findInHooksFolder, findInRepository } from "./git.js";
import { userHooksPath } from "./git-config.js";
import { DEFAULT_HOOKS, findInPlugin, MANIFESTS } from "./plugin.js";
import { findInConfigFolder } from "./project.js";

/** A cached plugin lies at cache/MARKETPLACE/NAME/VERSION. */
const CACHE_DEPTH = 3;

export function userSite(caller: Agent, folder: string): Site {
  return caller === "cursor" ? { cwd: folder } : {};
}

/** Adds the user's own hooks, and those of installed plugins. */
export function findInHome(finder: Finder, trust: boolean): void {
  for (const [caller, folder] of userFolders()) findInUserFolder(finder, folder, caller, trust);
  const own = finder.within(ANYWHERE);
  const hooksPath = userHooksPath();
  if (hooksPath !== undefined && isAbsolute(hooksPath)) findInHooksFolder(own, hooksPath, {});
  if (exists(join(homeFolder(), ".git"))) findInRepository(own, homeFolder(), {});
}

/** The user's links may lead anywhere, as dotfile managers have them. A plugin's may not. */
export function findInUserFolder(finder: Finder, folder: string, caller: Agent, trust: boolean): void {
  if (!finder.wants(caller)) return;
  const own = finder.within(ANYWHERE);
  findInConfigFolder(own, folder, caller, userSite(caller, folder));
  for (const root of installedPlugins(own, folder, caller)) {
    findInPlugin(trust ? own : finder.within([realPath(root)]), root, [caller]);
  }
}

function installedPlugins(finder: Finder, folder: string, caller: Agent): string[] {
  if (caller === "gemini")
    return finder.list(join(folder, "extensions")).map((root) => linkedFrom(finder, root));
  const register = join(folder, "plugins/installed_plugins.json");
  if (caller === "claude" && exists(register)) return registeredPlugins(finder, register);
  const manifest = MANIFESTS.get(caller);
  if (manifest === undefined) return [];
  const search = (root: string, depth: number): string[] => {
    if (exists(join(root, manifest)) || exists(join(root, DEFAULT_HOOKS))) return [root];
    return depth === 0 ? [] : finder.list(root, "warning").flatMap((child) => search(child, depth - 1));
  };
  const places = finder.list(join(folder, "plugins")).filter((path) => !path.endsWith("/marketplaces"));
  return places.flatMap((place) => search(place, CACHE_DEPTH));
}

/** The cache also keeps old versions, so the register is the better source. */
function registeredPlugins(finder: Finder, register: string): string[] {
  const plugins = fieldsOf(field(finder.read(register)?.root, "plugins"));
  return [...plugins].flatMap(([name, node]) =>
    [node, ...itemsOf(node)].flatMap((install) => {
      const root = textOf(field(install, "installPath"));
      if (root === undefined || isFolder(root)) return root ?? [];
      finder.report("warning", register, install.line, `the plugin ${name} is not at ${root}`);
      return [];
    }),
  );
}

/** `gemini extensions link` leaves only a note of where the extension is. */
function linkedFrom(finder: Finder, root: string): string {
  const note = finder.read(join(root, ".gemini-extension-install.json"))?.root;
  const source = textOf(field(note, "type")) === "link" ? textOf(field(note, "source")) : undefined;
  const isOnlyANote = !exists(join(root, "gemini-extension.json"));
  return source !== undefined && isOnlyANote && !holdsHome(source) ? resolve(root, source) : root;
}
