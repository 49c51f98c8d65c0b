import { join } from "node:path";
import type { Site } from "../../model/discovery.js";
import { exists } from "../../support/paths.js";
import type { Finder } from "../find/finder.js";
import { readText } from "../syntax/read.js";
import type { Agent } from "./dialects.js";
import { findInFile } from "./file.js";
import { findInRepository } from "./git.js";
import { findInMarkdown } from "./markdown.js";
import { callersOfPlugin, DEFAULT_HOOKS, findInMarketplace, findInPlugin } from "./plugin.js";

/** The folders in which a project keeps each agent's configs. */
export const CONFIG_FOLDERS: ReadonlyMap<string, Agent> = new Map([
  [".claude", "claude"],
  [".codex", "codex"],
  [".gemini", "gemini"],
  [".cursor", "cursor"],
  [".github", "copilot"],
  [".copilot", "copilot"],
  [".agents", "agy"],
] as const);

const FILES: Readonly<Record<Agent, readonly string[]>> = {
  claude: ["settings.json", "settings.local.json"],
  codex: ["hooks.json", "config.toml"],
  gemini: ["settings.json"],
  cursor: ["hooks.json"],
  copilot: [],
  agy: ["hooks.json"],
};

/** Adds what is registered in `root` itself, as a project, a repository, a plugin or a marketplace. */
export function findInProject(finder: Finder, root: string, names: ReadonlySet<string>): void {
  const site = { project: root };
  for (const [name, caller] of CONFIG_FOLDERS) {
    if (names.has(name)) findInConfigFolder(finder, join(root, name), caller, site);
  }
  if (names.has(".claude-plugin")) findInMarketplace(finder, root);
  if (names.has("hooks") || [...names].some((name) => /^\.\w+-plugin$/.test(name))) {
    findInPlugin(finder, root, pluginCallersOf(finder, root));
  }
  const isBare = ["HEAD", "objects", "refs"].every((name) => names.has(name));
  if (names.has(".git") || isBare) findInRepository(finder, root, site, !names.has(".git"));
}

/** Adds the hooks of a folder such as `.claude`, in a project or in the home. */
export function findInConfigFolder(finder: Finder, folder: string, caller: Agent, site: Site): void {
  if (!finder.wants(caller)) return;
  const files =
    caller === "copilot"
      ? finder.list(join(folder, "hooks")).filter((path) => path.endsWith(".json"))
      : FILES[caller].map((name) => join(folder, name));
  for (const file of files) findInFile(finder, { file, caller, site });
  if (caller === "claude") findInMarkdown(finder, folder, site);
}

/** A Claude Code plugin needs no manifest, and then shows only by the variable that its hooks use. */
export function pluginCallersOf(finder: Finder, root: string): Agent[] {
  const callers = callersOfPlugin(root);
  if (callers.length > 0 || !exists(join(root, DEFAULT_HOOKS))) return callers;
  const text = finder.aside().open(join(root, DEFAULT_HOOKS), (path) => readText(path, "any encoding"));
  return text?.replaceAll("\0", "").includes("CLAUDE_PLUGIN_ROOT") ? ["claude"] : [];
}
