import { basename, join, relative, resolve } from "node:path";
import { type Agent, agentNamed, userFolderOf } from "../callers/index.js";
import type { Offline } from "../callers/session.js";
import { readText } from "../discover/syntax/read.js";
import { readSources } from "../hook/sources.js";
import { targetOf } from "../hook/target.js";
import type { CallerName } from "../model/names.generated.js";
import { type Proving, type Registration, settingsFor, settingsOf } from "../prove/settings.js";
import { type Sandbox, sandboxFor } from "../run/sandbox/sandbox.js";
import { visiblePathsFor } from "../run/sandbox/visible-paths.js";
import { noteSecrets, seenIn } from "../run/secrets.js";
import { isInNixChroot, realVariables, type Settings, type Setup, searchPathOf } from "../run/trial.js";
import type { Files } from "../run/workspace.js";
import type { Script } from "../source/script.js";
import { ProbeError } from "../support/errors.js";
import { findProgram, isInside, realPath } from "../support/files.js";
import type { Host } from "../support/host.js";

/** Where the real agents are. */
export interface Agents {
  /** The default is each that the project has hooks for. */
  only?: readonly CallerName[];
  searchPath: string;
}

/** One agent with one set of configs. */
export interface AgentSetup extends Setup {
  agent: Agent & { offline: Offline };
  program: string;
  /** Absent in a Nix build, which is one itself. */
  sandbox: Sandbox | undefined;
  /** A folder for all of its runs. */
  cache: string;
  /** The configs that are not in place already, by their paths from the home and from the project. */
  homeFiles: Files;
  projectFiles: Files;
  plugins: readonly string[];
}

/** Sets an agent up with these hooks' configs, as they are. Rejects where that cannot be done. */
export async function setUpAgent(
  caller: CallerName,
  all: readonly Registration[],
  searchPath: string,
  cache: string,
  proving: Proving,
): Promise<AgentSetup> {
  const agent = agentNamed(caller) as AgentSetup["agent"];
  const { offline, title } = agent;
  const program = findProgram(offline.program, searchPath);
  if (program === undefined)
    throw new ProbeError(`${title} is not installed: there is no \`${offline.program}\` on PATH`);
  const hooks = await Promise.all(
    all.map(async (one) => ({ one, settings: await settingsFor(one, proving).catch(() => undefined) })),
  );
  const settings = hooks.flatMap((hook) => hook.settings ?? []);
  const project = all.find(({ hook }) => hook.project)?.hook.project;
  const { host, signal } = proving;
  const target = targetOf({ shell: ":" }, project, "");
  const first = settings[0] ?? (await settingsOf(target, { caller, signal }, host));
  const folders = new Set([first, ...settings].flatMap((one) => searchPathOf(one).split(":")));
  const PATH = [...folders].join(":");
  const setup: Setup = {
    ...{ ...first, realEnv: false, realHome: false },
    target: { ...target, base: first.target.base, origin: first.target.origin },
    env: Object.assign({}, ...settings.map(({ env }) => env), { PATH }),
  };
  const plugins = [...new Set(all.flatMap(({ hook }) => hook.pluginRoot ?? []))];
  if (plugins.length > 0 && !offline.takesPlugins)
    throw new ProbeError(`${title} cannot be given a plugin without installing it`);
  for (const one of settings) noteSecrets(one, readSources(one.target, realVariables(one)));
  const sources = settings.flatMap((one) => readSources(one.target, realVariables(one)));
  const shown = [...filesOfAgent(program), ...settings.flatMap((one) => shownTo(one, sources))];
  const sandbox =
    proving.isolate || !isInNixChroot()
      ? await sandboxFor({ ...setup, isolate: true }, sources, async () => undefined, shown)
      : undefined;
  return {
    ...setup,
    env: seenIn(sandbox, setup.env),
    isolate: sandbox !== undefined,
    ...{ agent, program, sandbox, cache, plugins },
    ...seenIn(sandbox, configsOf(agent, hooks, project, host)),
  };
}

/** What a sandbox must show for an agent's program to start: npm's whole tree, or else the file and its links. */
function filesOfAgent(program: string): string[] {
  const packages = /^.*?\/node_modules(?=\/)/.exec(realPath(program)) ?? [];
  return [program, process.execPath, ...packages];
}

/** What the hook's own sandbox shows. */
function shownTo(settings: Settings, sources: readonly Script[]): string[] {
  const { folders, files, links } = visiblePathsFor(settings, realVariables(settings), sources, []);
  return [...folders, ...files, ...links.map(({ path }) => path)];
}

/** A project's configs are in place. Any other goes where the agent looks for the user's own. */
function configsOf(
  agent: AgentSetup["agent"],
  hooks: readonly { one: Registration; settings: Settings | undefined }[],
  project: string | undefined,
  host: Host,
): Pick<AgentSetup, "homeFiles" | "projectFiles"> {
  const fileOf = ({ file, hook }: Registration): string => file ?? resolve(hook.origin.file);
  const [homeFiles, projectFiles]: [Record<string, string>, Record<string, string>] = [{}, {}];
  const { configs, offline, title } = agent;
  const ownFolder = userFolderOf(agent, host);
  const files = hooks.flatMap(({ one }) => (one.hook.pluginRoot === undefined ? fileOf(one) : []));
  for (const file of new Set(files)) {
    const text = readText(file, "any encoding");
    // In a Nix build, a command's paths lead to their staged places.
    const here = hooks.reduce((result, { one, settings }) => {
      const launch = settings?.target.launch;
      const spelt = (line: string): string => JSON.stringify(line).slice(1, -1);
      return launch?.kind === "shell"
        ? result.replaceAll(`"${spelt(one.hook.command)}"`, () => `"${spelt(launch.line)}"`)
        : result;
    }, text);
    if (project !== undefined && isInside(file, project)) {
      if (here !== text) projectFiles[relative(project, file)] = here;
      continue;
    }
    const isUsual =
      configs.home.files.includes(basename(file)) && offline.userFile === basename(offline.userFile);
    const place = join(
      configs.home.folder,
      isInside(file, ownFolder) ? relative(ownFolder, file) : isUsual ? basename(file) : offline.userFile,
    );
    if (place in homeFiles) throw new ProbeError(`${title} cannot be given two configs as ~/${place}`);
    homeFiles[place] = here;
  }
  return { homeFiles, projectFiles };
}
