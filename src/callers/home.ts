import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { ProbeError } from "../support/errors.js";
import type { CallerName } from "./caller.js";

/** What Debian gives an account that has no home. */
const NO_HOME = "/nonexistent";

/** The user's home. One with no HOME and no passwd entry, as in a container, gets a path where nothing is. */
export function homeFolder(): string {
  try {
    return homedir() || NO_HOME;
  } catch {
    return NO_HOME;
  }
}

/** The home, for an option that means nothing without one. */
export function homeFolderFor(option: string): string {
  const home = homeFolder();
  if (home === NO_HOME) throw new ProbeError(`${option} needs a home folder, and you have none; set HOME`);
  return home;
}

/** Where each agent keeps the user's own configs. nix/internal/config/homeVariables.nix has the variables too. */
export function userFolders(env = process.env): [Exclude<CallerName, "git">, string][] {
  const home = homeFolder();
  return [
    ["claude", resolve(env.CLAUDE_CONFIG_DIR || join(home, ".claude"))],
    ["codex", resolve(env.CODEX_HOME || join(home, ".codex"))],
    ["agy", join(home, ".gemini/config")],
    ["gemini", resolve(env.GEMINI_CLI_HOME || home, ".gemini")],
    ["cursor", join(home, ".cursor")],
    ["copilot", resolve(env.COPILOT_HOME || join(home, ".copilot"))],
  ];
}

/** The folders that mix credentials with other things: the agents' own, and those of common tools. */
export function privateFolders(env: NodeJS.ProcessEnv): string[] {
  const home = homeFolder();
  const config = env.XDG_CONFIG_HOME || ".config";
  return [
    ...userFolders(env).map(([, folder]) => folder),
    ...[config, join(config, "git"), ".local", ".agents", ".ssh", ".aws", ".kube"],
    env.XDG_DATA_HOME || ".local/share",
    env.XDG_STATE_HOME || ".local/state",
    env.XDG_CACHE_HOME || ".cache",
    env.XDG_RUNTIME_DIR || "/run/user",
    env.CARGO_HOME || ".cargo",
    env.GNUPGHOME || ".gnupg",
    env.DOCKER_CONFIG || ".docker",
  ].map((folder) => resolve(home, folder));
}
