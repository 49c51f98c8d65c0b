import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { GIT_HOOK_NAMES, isGitHookName } from "../../../callers/git/hooks.js";
import { type Agent, agentNamed, userFolders } from "../../../callers/index.js";
import { ANYWHERE, Finder } from "../../../discover/find/finder.js";
import { commandsUnder } from "../../../discover/layouts/events.js";
import { findInFile } from "../../../discover/layouts/file.js";
import { findInGitSettings, findInHooksFolder } from "../../../discover/layouts/git.js";
import { findInUserFolder, userSite } from "../../../discover/layouts/home.js";
import { whyUnread } from "../../../discover/layouts/loading.js";
import { findInPlugin } from "../../../discover/layouts/plugin.js";
import { field } from "../../../discover/syntax/node.js";
import { PROLOGUE_PROGRAM, unwrapped } from "../../../hook/target.js";
import type { Discovery, FoundHook, Site } from "../../../model/discovery.js";
import { hasError, type Problem } from "../../../model/report.js";
import { isFolder } from "../../../support/files.js";
import { shellLine } from "../../../support/shell.js";
import { counted, isNearMiss } from "../../../support/text.js";
import { nixString } from "../../syntax.js";
import type { JobMatch } from "./job.js";
import { type ConfigJob, type ConfigSource, fitsJobMatch, mayNeverRun } from "./job.js";
import type { Layout } from "./layout.js";

/** The hooks of one config, and the staged file of each. */
export function findHooks(
  config: ConfigSource,
  layout: Layout,
  prefix: string,
): Discovery & { files: string[] } {
  const finder = new Finder(layout.host, ANYWHERE);
  const agent = config.caller === null ? undefined : agentNamed(config.caller);
  const isThere = (path: string, name: string): boolean => {
    const waiver = `${prefix}waivers = [ { match.config = ${nixString(name)}; reason = "REASON"; } ];`;
    const message = `it leads out of the store, or does not exist, so its hooks cannot be proven. Give it as a path, such as source = ./${basename(name)}; or, to go on editing it in place, add ${waiver}`;
    if (!existsSync(path)) finder.report("error", path, undefined, message);
    return existsSync(path);
  };
  const path = config.caller === null ? undefined : layout.place(config);
  for (const target of config.mustRead ?? []) isThere(join(layout.home, target), target);
  if (path === undefined) findInHome(finder, config, layout);
  else if (isThere(path, config.name)) findInConfig(finder, agent, path, layout);
  const dropped = agent && config.place && whyUnread(agent, config.place);
  const shown = (file: string): string => layout.unstaged(resolve(file));
  return {
    hooks: finder.found.hooks.map((hook) => ({
      ...asRegistered(hook),
      ...(dropped && { dropped }),
      origin: { ...hook.origin, file: shown(hook.origin.file) },
    })),
    files: finder.found.hooks.map(({ origin }) => resolve(origin.file)),
    problems: finder.found.problems.map((problem) => ({ ...problem, file: shown(problem.file ?? "") })),
  };
}

/** As the user knows it: a git hook's file by its name, and a command without what `wrapConfig` has added. */
export function asRegistered(hook: FoundHook): FoundHook {
  if (hook.caller === "git" && hook.line === undefined) return { ...hook, command: hook.event };
  const [program = "", ...words] = hook.argv ?? [];
  if (basename(program) === PROLOGUE_PROGRAM) return { ...hook, command: shellLine(words) };
  const { line, whole } = unwrapped(hook.command);
  return whole === undefined ? hook : { ...hook, command: line, line: hook.line ?? whole };
}

function findInConfig(finder: Finder, agent: Agent | undefined, path: string, layout: Layout): void {
  const site = layout.project === undefined ? {} : { project: layout.project };
  if (agent === undefined) {
    if (isFolder(path)) findInGitFolder(finder, path, site);
    else finder.report("error", path, undefined, "git's hooks are a folder, or an attribute set of files");
  } else if (isFolder(path)) findInPlugin(finder, path, [agent]);
  else {
    const own = join(layout.home, agent.configs.home.folder);
    const userSide = isFolder(own) ? userSite(agent, own) : {};
    findInFile(finder, { file: path, agent, site: layout.project === undefined ? userSide : site });
    reportPassedOver(finder, agent, path);
  }
}

/** Any file that is no hook is taken for a helper, which a misspelt hook should not be without a word. */
function findInGitFolder(finder: Finder, folder: string, site: Site): void {
  findInHooksFolder(finder, folder, site);
  for (const file of finder.list(folder).filter((path) => !isGitHookName(basename(path)))) {
    const meant = GIT_HOOK_NAMES.find((name) => isNearMiss(basename(file), name));
    const message = `git runs no hook of this name; is it meant to be "${meant}"?`;
    if (meant !== undefined) finder.report("warning", file, undefined, message);
  }
}

function findInHome(
  finder: Finder,
  { gitFolders = [], gitSettings = [], profiles = [] }: ConfigSource,
  layout: Layout,
): void {
  // An agent that no login shell started has no session variables, and reads its usual folder.
  for (const [agent, folder] of [layout.host, { home: layout.home, env: {} }].flatMap(userFolders))
    findInUserFolder(finder, folder, agent, true);
  for (const { caller, folder } of profiles)
    findInUserFolder(finder, join(layout.home, folder), agentNamed(caller) as Agent, true);
  for (const folder of gitFolders.map((path) => layout.expanded(path)))
    if (folder.startsWith("/") && layout.holds(folder)) findInGitFolder(finder, folder, {});
  findInGitSettings(finder, gitSettings, join(layout.home, ".config/git/config"), {});
}

/** A scan takes what it does not know for a setting. Here, a command that would go unproven is an error. */
function reportPassedOver(finder: Finder, { configs }: Agent, file: string): void {
  const { hooks, problems } = finder.found;
  if (hasError(problems)) return;
  const root = finder.read(file)?.root;
  const { loneHandlers = [], notifier, namedSets } = configs.dialect;
  const lines = hooks
    .filter(({ event }) => ![...loneHandlers, notifier].includes(event))
    .map(({ origin }) => origin.line);
  const commands = commandsUnder(namedSets ? root : field(root, "hooks"));
  if (commands.length <= lines.length) return;
  const stray = commands.find(({ line }) => !lines.includes(line));
  const message = "a command is not where this caller looks for hooks, so it would be neither run nor proven";
  finder.report("error", file, stray?.line, message);
}

/** Reads whole configs, and runs nothing. Gives what would let a hook, or a wish about one, slip by. */
export function surveyConfigs(job: ConfigJob, layout: Layout): Problem[] {
  const problems: Problem[] = [];
  const fail = (message: string, file?: string): void =>
    void problems.push({ severity: "error", file, message });
  const found = job.configs.flatMap((config) => {
    const { hooks, problems: own } = findHooks(config, layout, job.prefix);
    problems.push(...own);
    if (hasError(own)) return [];
    if (hooks.length === 0 && !job.mayBeEmpty) fail(`it registers no hook of ${config.caller}`, config.name);
    if (job.proofCount !== null && hooks.length > job.proofCount) {
      const counts = `${counted(hooks.length, "hook")}, but only ${job.proofCount}`;
      fail(`it has ${counts} in the places where ${config.caller} looks for them`, config.name);
    }
    // A hook's own proof sees only its part of the file, and not what makes its caller drop the whole.
    const unwaived =
      job.proofCount === null ? [] : hooks.filter((hook) => !mayNeverRun(job, hook, config.name));
    for (const why of new Set(unwaived.flatMap(({ dropped }) => dropped ?? [])))
      fail(`a hook never runs: ${why}. To allow that, waive never-runs`, config.name);
    return hooks.map((hook) => ({ hook, config: config.name }));
  });
  if (job.sharesEntries || hasError(problems)) return problems;

  const isIdle = (match: JobMatch): boolean =>
    Object.keys(match).length > 0 && !found.some(({ hook, config }) => fitsJobMatch(match, hook, config));
  for (const list of ["hooks", "waivers"] as const)
    for (const { match } of job[list].filter(({ match }) => isIdle(match)))
      fail(`the entry of \`${list}\` with the match ${JSON.stringify(match)} fits no hook`);
  return problems;
}
