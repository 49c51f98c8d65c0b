import { readdirSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isGitHookName } from "../callers/git/hooks.js";
import { AGENTS, type Agent, agentNamed, COMMAND_KEYS } from "../callers/index.js";
import type { Discovery, FoundHook } from "../model/discovery.js";
import type { CallerName } from "../model/names.generated.js";
import type { DiscoverOptions } from "../model/options.js";
import { PINS_NAME } from "../model/pins.js";
import { hasError } from "../model/report.js";
import { BASELINE_NAME } from "../model/rules.js";
import { check } from "../model/validate.js";
import { secretsOf } from "../secrets/secrets.js";
import { attempt, ProbeError } from "../support/errors.js";
import { exists, isInside, readStart, realPath, shown } from "../support/files.js";
import { foldersAbove } from "../support/folders.js";
import { type Host, requireHome } from "../support/host.js";
import { remembered } from "../support/maps.js";
import { shellQuote } from "../support/shell.js";
import { listed } from "../support/text.js";
import { boundsOf, classify, isShared, type Named, repositoryAbove } from "./find/classify.js";
import { ANYWHERE, Finder } from "./find/finder.js";
import { filesFitting } from "./find/glob.js";
import { findInNamed, type NamedOptions } from "./find/named.js";
import { borrowedBeside } from "./layouts/project.js";
import { RULES_FILE_NAME, type RulesFile, readRulesFile } from "./rules-file.js";
import { type ConfigNode, field, fieldsOf, textOf } from "./syntax/node.js";
import { configKindOf } from "./syntax/read.js";

export interface Search extends Discovery {
  /** Hooks in one agent's files that another runs too. They are part of that one's whole config, and not listed. */
  borrowed: FoundHook[];
  /** Why a session in the scanned folder does not have a hook. */
  absent: Map<FoundHook, string>;
  rulesOf: Map<FoundHook, RulesFile>;
  /** Each hookproof.json, whether all the hooks that it is for were looked at, and the agents that its projects set up. */
  rulesFiles: Map<RulesFile, { isWhole: boolean; setUp: CallerName[] }>;
  /** The same for each folder in which one was looked for, with the hooks that it is for. */
  settingsFolders: Map<string, { hooks: FoundHook[]; isWhole: boolean }>;
}

export function search(paths: readonly string[], options: DiscoverOptions, host: Host): Search {
  check("paths", paths, "the paths to scan");
  check("scan", options);
  const { user, trust = false, caller } = options;
  if (user) requireHome(host, "--user");
  const wanted = [...(paths.length > 0 ? paths : ["."]), ...(user ? [host.home] : [])];
  const places = wanted.map((path) => classify(resolve(path), host));
  const projectOf = ({ kind, path, site }: Named) =>
    kind === "folder" && site.project ? path : site.project;
  const [project, another] = new Set(places.flatMap((place) => projectOf(place) ?? []));
  const withHome = places.some(({ kind }) => kind === "home");
  const together = withHome ? { project: another === undefined ? project : undefined } : undefined;
  const unbounded = new Finder(host, ANYWHERE, caller, together);
  const finder = trust ? unbounded : unbounded.within(places.flatMap((place) => boundsOf(place, host)));
  const { problems } = finder.found;

  const configs = new Map<string, RulesFile | undefined>();
  const result: Search = {
    hooks: [],
    borrowed: [],
    problems,
    absent: new Map(),
    rulesOf: new Map(),
    rulesFiles: new Map(),
    settingsFolders: new Map(),
  };
  for (const place of places) {
    const file = configFileOf(place, options.config, host);
    if (file !== undefined && !configs.has(file)) {
      const isOwn = options.config !== undefined || place.kind === "home" || place.kind === "user";
      const reader = isOwn || trust ? unbounded : unbounded.within([realPath(dirname(file))]);
      configs.set(file, readRulesFile(reader, file));
    }
    const config = configs.get(file ?? "");
    const excluded = config?.exclude.filter((path) => !isInside(place.path, path)) ?? [];
    const { own, borrowed } = hooksAt(finder, place, { caller, trust, excluded });
    const all = [...own, ...borrowed];
    result.hooks = result.hooks.concat(own);
    result.borrowed = result.borrowed.concat(borrowed);
    for (const hook of all) {
      secretsOf(host).addHook(hook);
      const why = whyAbsent(finder, place, hook);
      if (why !== undefined) result.absent.set(hook, why);
      if (config !== undefined) result.rulesOf.set(hook, config);
    }
    if (file === undefined) continue;

    const folder = dirname(file);
    const coversFile = place.kind === "folder" && (options.config !== undefined || folder === place.root);
    const isWhole = caller === undefined && (coversFile || place.kind === "home");
    // Even under --config, a subfolder has only a part of what a baseline holds.
    const isSubfolder = place.kind !== "home" && place.root !== folder && isInside(place.root, folder);
    const ofFolder = remembered(result.settingsFolders, folder, () => ({ hooks: [], isWhole: false }));
    ofFolder.hooks = ofFolder.hooks.concat(all);
    ofFolder.isWhole ||= isWhole && !isSubfolder;
    if (config === undefined) continue;
    const scope = remembered(result.rulesFiles, config, () => ({ isWhole, setUp: [] }));
    scope.isWhole ||= isWhole;
    if (config.cases.length > 0) scope.setUp.push(...agentsSetUpAt(finder, place));
  }
  if (result.hooks.length === 0 && !hasError(problems)) {
    const message = `no hook was found in ${wanted.map((path) => (path === "." ? "this folder" : path)).join(", ")}${whereElse(places, user === true, host)}`;
    problems.push({ severity: "error", message });
  }
  return result;
}

/** Takes the hooks of one place from the finder, and leaves it no problem of a file that is excluded. */
function hooksAt(finder: Finder, place: Named, options: NamedOptions) {
  const { hooks, problems } = finder.found;
  const isKept = ({ file = "" }) => !options.excluded.some((folder) => isInside(resolve(file), folder));
  const earlierProblems = problems.length;
  findInNamed(finder, place, options);
  problems.push(...problems.splice(earlierProblems).filter(isKept));
  const own = hooks.splice(0).filter(({ origin }) => isKept(origin));
  const borrowed = options.caller === undefined && place.kind === "folder" ? borrowedBeside(finder, own) : [];
  return { own, borrowed: borrowed.filter(({ origin }) => isKept(origin)) };
}

/** The place of the nearest one, or of the nearest baseline, at or above a folder, as far up as its repository or the current folder. */
function nearestRulesFile(folder: string, host: Host): string {
  const here = process.cwd();
  const top =
    repositoryAbove(folder, host) ??
    (isInside(folder, here) && !isShared(here, host) && !exists(join(folder, ".git")) ? here : folder);
  const hasOurs = (path: string) =>
    [RULES_FILE_NAME, BASELINE_NAME, PINS_NAME].some((name) => exists(join(path, name)));
  const nearest = [folder, ...foldersAbove(folder)].find((path) => isInside(path, top) && hasOurs(path));
  return join(nearest ?? folder, RULES_FILE_NAME);
}

/** A project's file never speaks for the user's own hooks. */
function configFileOf(named: Named, chosen: DiscoverOptions["config"], host: Host): string | undefined {
  const { kind, root } = named;
  if (chosen === false) return undefined;
  if (chosen !== undefined) {
    if (!exists(chosen)) throw new ProbeError(`the config ${chosen} does not exist`);
    return resolve(chosen);
  }
  if (kind !== "home" && kind !== "user")
    return kind !== "folder" && isShared(root, host) ? undefined : nearestRulesFile(root, host);
  return resolve(host.env.XDG_CONFIG_HOME || join(host.home, ".config"), "hookproof", RULES_FILE_NAME);
}

const MOST = { folders: 3000, files: 5 };
const NOT_ENTERED = [".git", "node_modules", ".hookproof"];

/** The end of the message that no hook was found. */
function whereElse(places: readonly Named[], user: boolean, host: Host): string {
  const folders = places.filter(({ kind, path }) => kind === "folder" && !isShared(path, host));
  const files = folders.flatMap(({ path }) => lookAlikesUnder(path)).map(shown);
  if (files.length > 0)
    return `. No caller looks in ${listed(files, "or")}, which may hold some. To scan one: probe scan ${shellQuote(files[0] ?? "")}`;
  const top = folders.map(({ path }) => repositoryAbove(path, host)).find((folder) => folder !== undefined);
  if (top !== undefined)
    return `; to scan its whole repository: probe scan ${shellQuote(relative(".", top))}`;
  return user ? "" : "; --user adds the configs in your home";
}

/** Files under a folder that seem to register hooks, where no caller looks for them. */
function lookAlikesUnder(root: string): string[] {
  const [folders, files]: [string[], string[]] = [[root], []];
  for (const [index, folder] of folders.entries()) {
    if (index === MOST.folders || files.length >= MOST.files) break;
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !NOT_ENTERED.includes(entry.name)) folders.push(path);
      else if (entry.isFile() && looksLikeConfig(path)) files.push(path);
    }
  }
  return files.slice(0, MOST.files);
}

function looksLikeConfig(path: string): boolean {
  if (isGitHookName(basename(path))) return basename(path).includes("-");
  if (!/(?:hook|setting|config).*\.(?:json|toml)/i.test(basename(path))) return false;
  const text = String(readStart(path, 100_000) ?? "");
  return (
    /\bhooks\b/.test(text) &&
    COMMAND_KEYS.some((key) => new RegExp(`"${key}"\\s*:|^${key}\\s*=`, "m").test(text))
  );
}

// A scan finds every hook under a folder. A session that starts in that folder has only some of them.

/** Why a session at the named place does not have this hook, as a clause. */
function whyAbsent(finder: Finder, { kind, root, site }: Named, hook: FoundHook): string | undefined {
  if (kind !== "folder" && kind !== "home") return undefined;
  if (kind === "home" || whyOutOfUse(hook) !== undefined) return whyOutOfUse(hook);
  const { project, pluginRoot, caller } = hook;
  if (project !== undefined && project !== root && project !== site.project)
    return `it belongs to the project in ${shown(project)}`;
  const agent = agentNamed(caller);
  if (pluginRoot === undefined || pluginRoot === root || agent === undefined) return undefined;
  const settings = configsAt(finder, root, agent);
  const { manifest = "", enabledBy = "" } = agent.configs.plugins ?? {};
  const name = textOf(finder.aside().read(join(pluginRoot, manifest))?.root, "name") ?? basename(pluginRoot);
  const isEnabled = settings
    .flatMap((config) => [...fieldsOf(field(config, enabledBy))])
    .findLast(([key]) => key.startsWith(`${name}@`))?.[1].value;
  // A repository of plugins has no hooks of its own, and its cases are for them.
  return (isEnabled ?? !settings.some(holdsHooks))
    ? undefined
    : `the project does not enable the plugin ${name}`;
}

export function whyOutOfUse({ origin }: FoundHook): string | undefined {
  return configKindOf(origin.file) === "markdown"
    ? "it runs only while its skill, command or agent is in use"
    : undefined;
}

/** The agents for which a project has a place for hooks, even if that is empty. */
function agentsSetUpAt(finder: Finder, { kind, root }: Named): CallerName[] {
  return AGENTS.filter((agent) => kind === "folder" && configsAt(finder, root, agent).some(holdsHooks)).map(
    ({ name }) => name,
  );
}

const holdsHooks = (config: ConfigNode): boolean => field(config, "hooks") !== undefined;

function configsAt(finder: Finder, root: string, { configs }: Agent): ConfigNode[] {
  const aside = finder.aside();
  return configs.project
    .flatMap(({ folder, files }) => files.flatMap((file) => filesFitting(aside, join(root, folder), file)))
    .flatMap((file) => aside.read(file)?.root ?? []);
}
