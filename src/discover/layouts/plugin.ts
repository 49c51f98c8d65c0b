import { join, resolve } from "node:path";
import { callerNamed } from "../../callers/index.js";
import type { FoundHook } from "../../model/discovery.js";
import { exists, isFolder, realPath } from "../../support/paths.js";
import { type Finder, LEADS_OUTSIDE } from "../find/finder.js";
import { field, isObject, itemsOf, type Node, textOf } from "../syntax/node.js";
import type { Agent } from "./dialects.js";
import { type ConfigFile, hooksOfEvents } from "./events.js";
import { hooksOfFile, warnOfRefusal } from "./file.js";
import { findInFrontMatter, findInMarkdown, findUnder } from "./markdown.js";
import { reportMisspelt } from "./misspelt.js";

export const MANIFESTS: ReadonlyMap<Agent, string> = new Map([
  ["claude", ".claude-plugin/plugin.json"],
  ["codex", ".codex-plugin/plugin.json"],
  ["gemini", "gemini-extension.json"],
  ["cursor", ".cursor-plugin/plugin.json"],
] as const);
export const DEFAULT_HOOKS = "hooks/hooks.json";

export function callersOfPlugin(root: string): Agent[] {
  return [...MANIFESTS].filter(([, manifest]) => exists(join(root, manifest))).map(([caller]) => caller);
}

/** Adds the hooks of a plugin or extension, for each of `callers`. */
export function findInPlugin(finder: Finder, root: string, callers: readonly Agent[]): void {
  const sharers: Agent[] = [];
  for (const caller of callers) {
    const source = { file: join(root, MANIFESTS.get(caller) ?? ""), caller, site: siteOf(caller, root) };
    // Another caller's manifest still says whether it shares the default file.
    const own = finder.wants(caller) ? finder : finder.aside();
    if (!finder.isNew("plugin", realPath(root), caller)) continue;
    const manifest = own.read(source.file);
    const declared = field(manifest?.root, "hooks");
    if (manifest !== undefined && declared !== undefined) warnOfRefusal(own, source, manifest);
    // Claude Code adds what the manifest declares to the default file. The others replace it.
    if (caller === "claude" || caller === "gemini" || declared === undefined) sharers.push(caller);
    if (caller !== "gemini") findDeclared(own, source, root, manifest?.root);
    if (caller === "claude") findInMarkdown(own, root, source.site);
  }
  findInDefaultFile(finder, root, sharers);
}

/** Adds the plugins that a Claude Code marketplace keeps in its own repository. */
export function findInMarketplace(finder: Finder, root: string): void {
  if (!finder.wants("claude")) return;
  const file = join(root, ".claude-plugin/marketplace.json");
  const catalogue = finder.read(file)?.root;
  const base = textOf(field(field(catalogue, "metadata"), "pluginRoot")) ?? ".";
  for (const entry of itemsOf(field(catalogue, "plugins"))) {
    const path = textOf(field(entry, "source"));
    // Any other source is in another repository.
    if (path === undefined || path.includes("\0") || base.includes("\0")) continue;
    const pluginRoot = [resolve(root, base, path), resolve(root, path)].find(isFolder);
    if (pluginRoot === undefined) finder.report("warning", file, entry.line, `there is no plugin at ${path}`);
    else if (!finder.holds(pluginRoot)) finder.report("error", file, entry.line, `${path} ${LEADS_OUTSIDE}`);
    else {
      findInPlugin(finder, pluginRoot, [...new Set<Agent>(["claude", ...callersOfPlugin(pluginRoot)])]);
      findDeclared(finder, { file, caller: "claude", site: { pluginRoot } }, pluginRoot, entry);
    }
  }
}

export function siteOf(caller: Agent, pluginRoot: string): ConfigFile["site"] {
  return caller === "cursor" ? { pluginRoot, cwd: pluginRoot } : { pluginRoot };
}

/** What a manifest holds or points at: hooks, and for Claude Code also skills, commands and agents. */
function findDeclared(finder: Finder, source: ConfigFile, root: string, manifest: Node | undefined): void {
  const declared = (key: string): Node[] => {
    const node = field(manifest, key);
    return node === undefined || Array.isArray(node.value) ? itemsOf(node) : [node];
  };
  for (const node of [manifest, ...declared("hooks")]) reportMisspelt(finder, source.file, node);
  for (const node of declared("hooks")) {
    for (const hook of declaredHooks(finder, source, root, node)) finder.add(hook);
  }
  for (const key of source.caller === "claude" ? ["skills", "commands", "agents"] : []) {
    for (const path of declared(key).flatMap((node) => textOf(node) ?? [])) {
      if (path.endsWith(".md")) findInFrontMatter(finder, resolve(root, path), source.site);
      else findUnder(finder, resolve(root, path), source.site, key !== "skills");
    }
  }
}

function declaredHooks(finder: Finder, source: ConfigFile, root: string, node: Node): FoundHook[] {
  if (isObject(node)) return hooksOfEvents(finder, source, field(node, "hooks") ?? node);
  const path = textOf(node)?.replace(/^\$\{\w*PLUGIN_ROOT\}/, ".");
  const file = path === undefined ? undefined : resolve(root, path);
  if (file !== undefined && exists(file)) return hooksOfFile(finder, { ...source, file });
  const message = path === undefined ? '"hooks" is neither a path nor an object' : `${path} does not exist`;
  finder.report("error", source.file, node.line, message);
  return [];
}

/** Several callers may read the one default file, whose hooks are then each written for some of them. */
function findInDefaultFile(finder: Finder, root: string, callers: readonly Agent[]): void {
  const sourceFor = (caller: Agent): ConfigFile => ({
    file: join(root, DEFAULT_HOOKS),
    caller,
    site: siteOf(caller, root),
  });
  const everyones =
    callers.length > 1 ? callers.flatMap((caller) => hooksOfFile(finder.aside(), sourceFor(caller))) : [];
  const claimed = everyones.filter(isWrittenForItsCaller);
  const fitting = callers.filter((caller) => claimed.some((hook) => hook.caller === caller));
  const readers = fitting.length > 0 ? fitting : callers.slice(0, 1);
  const places = new Set(claimed.map(placeOf));
  for (const hook of readers.flatMap((caller) => hooksOfFile(finder, sourceFor(caller)))) {
    const isUnclaimed = !places.has(placeOf(hook)) && hook.caller === readers[0];
    if (isUnclaimed || isWrittenForItsCaller(hook)) finder.add(hook);
  }
}

function placeOf({ event, origin, command }: FoundHook): string {
  return JSON.stringify([event, origin.line, command]);
}

function isWrittenForItsCaller({ caller, event, command }: FoundHook): boolean {
  const foreign = caller === "gemini" ? /PLUGIN_ROOT/ : /\$\{(?:extension|workspace)Path\}/;
  return callerNamed(caller).events.includes(event) && !foreign.test(command);
}
