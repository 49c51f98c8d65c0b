// macOS's sandbox-exec. It filters by real paths and mounts nothing, so a trial works on copies.

import { realPath } from "../../support/files.js";
import { requireTool } from "../../support/host.js";
import type { Launcher } from "../driver/launch.js";
import type { Access, Backend } from "./backend.js";
import { relocating } from "./relocation.js";
import { systemPaths } from "./visible-paths.js";

const RULES = [
  "(version 1)",
  "(deny default)",
  "(allow process-exec process-fork)",
  "(allow signal (target same-sandbox))",
  "(allow process-info* (target same-sandbox))",
  // Not kern.procargs2, which holds the environment of the user's other processes.
  '(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os") (sysctl-name-prefix "kern.max"))',
  '(allow sysctl-read (sysctl-name "kern.argmax") (sysctl-name "kern.hostname") (sysctl-name "kern.version") (sysctl-name "kern.secure_kernel") (sysctl-name "kern.usrstack64") (sysctl-name "sysctl.proc_cputype") (sysctl-name "vm.loadavg"))',
  "(allow ipc-posix-sem)",
  // For getpwuid. Other services act for a hook outside the sandbox: the keychain, the clipboard, `open`.
  '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',
  // `deny default` leaves these open. The two fcntls change a file that was opened only for reading.
  '(deny mach-lookup (xpc-service-name-prefix ""))',
  "(deny system-fcntl (fcntl-command 80 110))",
  // Programs look at each folder on the way to a file. This lists none.
  "(allow file-read-metadata)",
  '(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))',
  '(allow file-read* file-write* (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))',
  // Terminals that the hook has made itself.
  "(allow pseudo-tty)",
  '(allow file-read* file-write* file-ioctl (literal "/dev/ptmx") (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))',
];
/** git and Node do without these, but give up where they may not read them. */
const SETTINGS = ["/etc/gitconfig", "/etc/gitattributes", "/etc/ssl/openssl.cnf", "/etc/zshenv"];
/** Homebrew and MacPorts keep their services' databases and logs among the programs. */
const SERVICE_DATA = ["/opt/homebrew/var", "/usr/local/var", "/opt/local/var"];

/** Paths go in as parameters, so that none can be read as a rule. Of two rules that fit, the later holds. */
function launcher({ reads, writes, barred }: Access = { reads: [], writes: [], barred: [] }): Launcher {
  const readable = new Set([...[...systemPaths(), ...SETTINGS].map(realPath), ...reads]);
  const groups = [
    ["READ", "allow file-read*", [...readable]],
    ["WRITE", "allow file-read* file-write*", writes],
    // With a path, these are Unix sockets. The user's may lie in any folder but the first.
    ["SOCKETS", "allow network-inbound network-outbound", writes.slice(0, 1)],
    ["BARRED", "deny file-read*", [...SERVICE_DATA, ...barred]],
  ] as const;
  const rules = groups.flatMap(([name, rule, paths]) =>
    paths.map((_, index) => `(${rule} (subpath (param "${name}_${index}")))`),
  );
  const parameters = groups.flatMap(([name, , paths]) =>
    paths.map((path, index) => `-D${name}_${index}=${path}`),
  );
  const argv = [requireTool("sandbox-exec"), "-p", [...RULES, ...rules].join("\n"), ...parameters, "--"];
  return { argv, hasOwnPids: false, writes, ownMounts: [] };
}

export const seatbelt: Backend = {
  title: "sandbox-exec",
  program: "sandbox-exec",
  hasOwnLoopback: false,
  launcher,
  enclose: (plan) => relocating(plan, launcher),
  cureFor: (complaint) =>
    complaint.includes("sandbox_apply") ? "It cannot start within another sandbox" : undefined,
};
