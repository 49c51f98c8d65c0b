import { lstatSync, readlinkSync } from "node:fs";
import { requireTool } from "../../support/host.js";
import type { Launcher } from "../driver/launch.js";
import type { Access, Backend } from "./backend.js";
import { mounting } from "./mounting.js";
import { launcherOf } from "./mounts.js";
import { systemPaths } from "./visible-paths.js";

const NO_NAMESPACES = /uid map|RTM_NEW|(?:create|creating) (?:a )?new namespace/i;

function launcher({ reads, writes, barred }: Access = { reads: [], writes: [], barred: [] }): Launcher {
  return launcherOf([
    requireTool("bwrap"),
    // No --new-session: the launcher has no terminal, and one signal to its group must end it all.
    ...["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"],
    ...systemPaths().flatMap((path) =>
      !path.startsWith("/etc/") && lstatSync(path).isSymbolicLink()
        ? ["--symlink", readlinkSync(path), path]
        : ["--ro-bind", path, path],
    ),
    ...["--proc", "/proc", "--dev", "/dev", "--dir", "/tmp", "--dir", "/var/tmp"],
    ...reads.flatMap((path) => ["--ro-bind", path, path]),
    ...writes.flatMap((path) => ["--bind", path, path]),
    ...barred.flatMap((path) => ["--ro-bind", "/dev/null", path]),
  ]);
}

export const bubblewrap: Backend = {
  title: "bubblewrap",
  program: "bwrap",
  hasOwnLoopback: true,
  launcher,
  enclose: (plan) => mounting(plan, launcher().argv),
  cureFor: (complaint) =>
    NO_NAMESPACES.test(complaint)
      ? "User namespaces seem to be restricted. On Ubuntu, allow them with `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; in a container, start it with them allowed"
      : undefined,
};
