import { join, resolve } from "node:path";
import type { CallerName } from "../model/names.generated.js";
import type { Host } from "../support/host.js";
import { thisHost, withHome } from "../support/host.js";

export const homeFolder = (): string => thisHost().home;

/** Where each agent keeps the user's own configs. nix/internal/config/homeVariables.nix has the variables too. */
export function userFolders(env = thisHost().env): [Exclude<CallerName, "git">, string][] {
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
export function privateFolders(host: Host): string[] {
  const { home } = host;
  const env = Object.fromEntries(
    Object.entries(host.env).map(([name, value = ""]) => [name, withHome(value, host)]),
  );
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
