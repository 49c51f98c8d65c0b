import { mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { AGENTS } from "./agents/index.mjs";

const here = dirname(fileURLToPath(import.meta.url));
const cache = join(here, "node_modules/.cache");
const SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc"];

/** Where a run leaves the model's requests, one a line. */
export const requestLogIn = (home) => join(home, "requests.jsonl");

/**
 * The command line for one run of an agent, with loopback alone, an empty environment and a scratch
 * home. `hooks` maps events to command lines, the model asks for `commands` and then for the tool
 * `calls`, and `store` is Nix's. attempt.mjs describes the rest.
 */
export function offlineCommand({ id, home, project, hooks, commands = [], calls = [], ...options }) {
  const { store = "/nix/store", startIn = ".", homeFiles, flags, env } = options;
  const agent = AGENTS[id];
  const plan = {
    ...{ id, project, cache, startIn, homeFiles, flags, env, requestLog: requestLogIn(home) },
    calls: [...commands.map(agent.tools.shell), ...calls].map(([name, input]) => ({ name, input })),
  };
  // A file, since one argument holds only 128K.
  const planFile = join(home, "plan.json");
  writeFileSync(planFile, JSON.stringify(plan));
  mkdirSync(cache, { recursive: true });

  const readable = [...SYSTEM, process.execPath, here].flatMap((path) => ["--ro-bind-try", path, path]);
  return [
    ...["bwrap", "--unshare-net", "--unshare-pid", "--die-with-parent", "--dev", "/dev", "--proc", "/proc"],
    ...["--tmpfs", "/tmp", "--bind", tmpdir(), tmpdir(), ...readable, "--ro-bind-try", store, "/nix/store"],
    ...["--bind", cache, cache],
    ...["--clearenv", "--setenv", "HOME", home, "--setenv", "PATH", "/usr/bin:/bin", "--chdir", project],
    ...[process.execPath, join(here, "session.mjs"), planFile],
    // On the command line, where `probe caller` replaces {hook}.
    ...(hooks ? [JSON.stringify(hooks)] : []),
  ];
}
