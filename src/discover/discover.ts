import { join, resolve } from "node:path";
import { homeFolder, homeFolderFor } from "../callers/home.js";
import type { Discovery, FoundHook } from "../model/discovery.js";
import type { DiscoverOptions } from "../model/options.js";
import type { Config } from "../model/rules.js";
import { check } from "../model/validate.js";
import { ProbeError } from "../support/errors.js";
import { isInside } from "../support/is-inside.js";
import { exists } from "../support/paths.js";
import { boundsOf, classify, isShared, type Named } from "./find/classify.js";
import { ANYWHERE, Finder } from "./find/finder.js";
import { findInNamed } from "./find/named.js";
import { CONFIG_NAME, readConfig } from "./rules-file.js";

export type { DiscoverOptions };

export interface Search extends Discovery {
  configOf: Map<FoundHook, Config>;
  /** Each hookproof.json, and whether all the hooks that it is for were looked at. */
  configs: Map<Config, boolean>;
}

/** Finds the hooks that folders or config files register, by default the current folder. Runs none. */
export async function discover(
  paths: readonly string[] = [],
  options: DiscoverOptions = {},
): Promise<Discovery> {
  const { hooks, problems } = await search(paths, options);
  return { hooks, problems };
}

export async function search(paths: readonly string[], options: DiscoverOptions): Promise<Search> {
  check("paths", paths, "the paths to scan");
  check("scan", options);
  const { user, trust = false, caller } = options;
  const unbounded = new Finder(ANYWHERE, caller);
  const wanted = [...(paths.length > 0 ? paths : ["."]), ...(user ? [homeFolderFor("--user")] : [])];
  const places = wanted.map((path) => classify(resolve(path)));
  const finder = trust ? unbounded : unbounded.within(places.flatMap(boundsOf));
  const { hooks, problems } = finder.found;

  const configs = new Map<string, Config | undefined>();
  const result: Search = { hooks: [], problems, configOf: new Map(), configs: new Map() };
  for (const place of places) {
    const file = configFileOf(place, options.config);
    if (file !== undefined && !configs.has(file)) {
      const isOwn = options.config !== undefined || place.kind === "home" || place.kind === "user";
      configs.set(file, await readConfig(isOwn ? unbounded : finder, file));
    }
    const config = configs.get(file ?? "");
    const excluded = config?.exclude.filter((path) => !isInside(place.path, path)) ?? [];
    const isKept = (path = ""): boolean => !excluded.some((folder) => isInside(resolve(path), folder));
    const earlierProblems = problems.length;
    findInNamed(finder, place, { caller, trust, excluded });
    problems.push(...problems.splice(earlierProblems).filter((problem) => isKept(problem.file)));

    for (const hook of hooks.splice(0)) {
      if (!isKept(hook.origin.file)) continue;
      result.hooks.push(hook);
      if (config !== undefined) result.configOf.set(hook, config);
    }
    const isWhole = caller === undefined && (place.kind === "folder" || place.kind === "home");
    if (config !== undefined) result.configs.set(config, isWhole || result.configs.get(config) === true);
  }
  if (result.hooks.length === 0 && !problems.some(({ severity }) => severity === "error")) {
    const hint = user ? "" : "; --user adds the configs in your home";
    problems.push({ severity: "error", message: `no hook was found in ${wanted.join(", ")}${hint}` });
  }
  return result;
}

/** A project's file never speaks for the user's own hooks. */
function configFileOf({ kind, root }: Named, chosen: DiscoverOptions["config"]): string | undefined {
  if (chosen === false) return undefined;
  if (chosen !== undefined) {
    if (!exists(chosen)) throw new ProbeError(`the config ${chosen} does not exist`);
    return resolve(chosen);
  }
  if (kind !== "home" && kind !== "user")
    return kind !== "folder" && isShared(root) ? undefined : join(root, CONFIG_NAME);
  return resolve(process.env.XDG_CONFIG_HOME || join(homeFolder(), ".config"), "hookproof", CONFIG_NAME);
}
