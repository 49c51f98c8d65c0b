import { join, resolve } from "node:path";
import { type Host, withHome } from "../support/host.js";
import { AGENTS, type Agent } from "./agents.js";

/** Where each agent keeps the user's own configs. A folder inside another agent's comes just before that. */
export function userFolders({ home, env }: Host): [Agent, string][] {
  const within = (outer: Agent): Agent[] =>
    AGENTS.filter((inner) => inner.configs.home.folder.startsWith(`${outer.configs.home.folder}/`));
  return [...new Set(AGENTS.flatMap((agent) => [...within(agent), agent]))].map((agent) => {
    const { folder, movedBy } = agent.configs.home;
    const moved = movedBy && env[movedBy.variable];
    return [agent, moved ? resolve(moved, movedBy.inner ?? "") : resolve(home, folder)];
  });
}

/** Where this system's administrator keeps the agent's configs. */
export function managedFolder({ configs: { managed } }: Agent): string | undefined {
  return (process.platform === "darwin" && managed?.onMac) || managed?.folder;
}

/** The folders that mix credentials with other things: the agents' own, and those of common tools. */
export function privateFolders(host: Host): string[] {
  const { home } = host;
  const env = Object.fromEntries(
    Object.entries(host.env).map(([name, value = ""]) => [name, withHome(value, host)]),
  );
  const config = env.XDG_CONFIG_HOME || ".config";
  return [
    ...userFolders({ home, env }).map(([, folder]) => folder),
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
