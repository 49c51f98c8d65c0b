import { basename, join } from "node:path";
import type { ConfigFolder } from "../../callers/configs.js";
import { LEFTHOOK_CONFIGS, PRE_COMMIT_CONFIG } from "../../callers/git/hooks.js";
import { AGENTS } from "../../callers/index.js";
import { HUSKY } from "../../hook/husky.js";
import type { FoundHook, Site } from "../../model/discovery.js";
import { realPath } from "../../support/files.js";
import type { Finder } from "../find/finder.js";
import { checkoutOf } from "../find/finder.js";
import { filesFitting } from "../find/glob.js";
import { findInFile, hooksOfFile } from "./file.js";
import { findInCommittedFolder, findInRepository } from "./git.js";
import { findInLefthook } from "./lefthook.js";
import type { Reader } from "./loading.js";
import { findInMarkdown, findInMarketplace, findInPlugin, pluginReadersOf } from "./plugin.js";
import { findInPreCommit } from "./pre-commit.js";

const PROJECT_FOLDERS = new Set(AGENTS.flatMap(({ configs }) => configs.project.map(({ folder }) => folder)));
const PLUGINS = AGENTS.flatMap(({ configs }) => configs.plugins ?? []);
const topOf = (path: string): string => path.replace(/\/.*/, "");
const PLUGIN_SIGNS = [
  "hooks",
  ...PLUGINS.flatMap((kind) => (kind.declaredHooks ? topOf(kind.manifest) : [])),
];
const LEFTHOOK_SIGNS = Object.values(LEFTHOOK_CONFIGS).flat().map(topOf);
const MARKET_SIGNS = PLUGINS.flatMap(({ marketplace }) => marketplace ?? []).map(topOf);

/** Adds what is registered in `root` itself, as a project, a repository, a plugin or a marketplace. */
export function findInProject(finder: Finder, root: string, names: ReadonlySet<string>): void {
  const site = { project: root };
  for (const name of PROJECT_FOLDERS) if (names.has(name)) findInConfigFolder(finder, join(root, name), site);
  if (MARKET_SIGNS.some((name) => names.has(name))) findInMarketplace(finder, root);
  if (PLUGIN_SIGNS.some((name) => names.has(name))) findInPlugin(finder, root, pluginReadersOf(finder, root));
  const isBare = ["HEAD", "objects", "refs"].every((name) => names.has(name));
  const chosen =
    names.has(".git") || isBare ? findInRepository(finder, root, site, !names.has(".git")) : undefined;
  for (const name of [HUSKY, ".githooks"])
    if (names.has(name)) findInCommittedFolder(finder, join(root, name), site, chosen);
  if (LEFTHOOK_SIGNS.some((name) => names.has(name))) findInLefthook(finder, root, site);
  // Below a repository's top, such a file is a template or a sample.
  if (names.has(PRE_COMMIT_CONFIG) && checkoutOf(finder, root).top === realPath(root))
    findInPreCommit(finder, root, site);
}

/** Adds the hooks of one of a project's config folders, for each agent that reads it. */
export function findInConfigFolder(finder: Finder, folder: string, site: Site): void {
  for (const agent of AGENTS.filter(({ name }) => finder.wants(name))) {
    const { project, borrows = [] } = agent.configs;
    const places = finder.only === undefined ? project : [...project, ...borrows];
    const place = places.find((place) => place.folder === basename(folder));
    if (place !== undefined) findInFiles(finder, folder, place, { agent, site });
  }
}

/** What the agents that a project sets up for themselves also run from another agent's files. */
export function borrowedBeside(finder: Finder, hooks: readonly FoundHook[]): FoundHook[] {
  const aside = finder.aside();
  return AGENTS.flatMap((agent) => {
    const projects = new Set(
      hooks.flatMap(({ caller, project }) => (caller === agent.name && project) || []),
    );
    return [...projects].flatMap((project) =>
      (agent.configs.borrows ?? [])
        .flatMap(({ folder, files }) => files.map((name) => join(project, folder, name)))
        .flatMap((file) => hooksOfFile(aside, { file, agent, site: { project } })),
    );
  });
}

export function findInFiles(finder: Finder, folder: string, place: ConfigFolder, reader: Reader): void {
  const { files, isReversed } = place;
  for (const pattern of files) {
    const paths = filesFitting(finder, folder, pattern);
    for (const file of isReversed ? paths.sort().reverse() : paths) findInFile(finder, { ...reader, file });
  }
  findInMarkdown(finder, folder, reader);
}
