import { basename, dirname, join } from "node:path";
import { AGENTS } from "../../callers/agents.js";
import type { Site } from "../../model/discovery.js";
import type { Finder } from "../find/finder.js";
import type { Reader } from "./events.js";
import { findInFile } from "./file.js";
import { findInRepository } from "./git.js";
import { findInMarkdown } from "./markdown.js";
import { findInMarketplace, findInPlugin, pluginReadersOf } from "./plugin.js";

const PROJECT_FOLDERS = new Set(AGENTS.flatMap(({ configs }) => configs.project.map(({ folder }) => folder)));
const PLUGINS = AGENTS.flatMap(({ configs }) => configs.plugins ?? []);
const topOf = (path: string): string => path.replace(/\/.*/, "");
const PLUGIN_SIGNS = [
  "hooks",
  ...PLUGINS.flatMap((kind) => (kind.declaredHooks ? topOf(kind.manifest) : [])),
];
const MARKET_SIGNS = PLUGINS.flatMap(({ marketplace }) => marketplace ?? []).map(topOf);

/** Adds what is registered in `root` itself, as a project, a repository, a plugin or a marketplace. */
export function findInProject(finder: Finder, root: string, names: ReadonlySet<string>): void {
  const site = { project: root };
  for (const name of PROJECT_FOLDERS) if (names.has(name)) findInConfigFolder(finder, join(root, name), site);
  if (MARKET_SIGNS.some((name) => names.has(name))) findInMarketplace(finder, root);
  if (PLUGIN_SIGNS.some((name) => names.has(name))) findInPlugin(finder, root, pluginReadersOf(finder, root));
  const isBare = ["HEAD", "objects", "refs"].every((name) => names.has(name));
  if (names.has(".git") || isBare) findInRepository(finder, root, site, !names.has(".git"));
}

/** Adds the hooks of one of a project's config folders, for each agent that reads it. */
export function findInConfigFolder(finder: Finder, folder: string, site: Site): void {
  for (const agent of AGENTS.filter(({ name }) => finder.wants(name))) {
    const place = agent.configs.project.find((place) => place.folder === basename(folder));
    if (place !== undefined) findInFiles(finder, folder, place.files, { agent, site });
  }
}

export function findInFiles(finder: Finder, folder: string, files: readonly string[], reader: Reader): void {
  for (const pattern of files) {
    const [, ending] = pattern.split("*");
    const path = join(folder, pattern);
    const paths =
      ending === undefined ? [path] : finder.list(dirname(path)).filter((file) => file.endsWith(ending));
    for (const file of paths) findInFile(finder, { ...reader, file });
  }
  findInMarkdown(finder, folder, reader);
}
