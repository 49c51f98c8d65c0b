import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
const SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc"];

/**
 * The command line for one run of an agent, with loopback alone, an empty environment and a scratch
 * home. `hooks` maps events to command lines, the model asks for `commands`, and `store` is Nix's.
 */
export function offlineCommand({ id, home, project, hooks, commands, store = "/nix/store" }) {
  const readable = [...SYSTEM, process.execPath, here].flatMap((path) => ["--ro-bind-try", path, path]);
  return [
    ...["bwrap", "--unshare-net", "--unshare-pid", "--die-with-parent", "--dev", "/dev", "--proc", "/proc"],
    ...["--tmpfs", "/tmp", "--bind", tmpdir(), tmpdir(), ...readable, "--ro-bind-try", store, "/nix/store"],
    ...["--clearenv", "--setenv", "HOME", home, "--setenv", "PATH", "/usr/bin:/bin", "--chdir", project],
    ...[process.execPath, join(here, "session.mjs"), JSON.stringify({ id, project, hooks, commands })],
  ];
}
