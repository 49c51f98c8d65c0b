import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { AGENTS, modules } from "./agents.mjs";
import { writeFiles } from "./files.mjs";
import { PI } from "./pi.mjs";
import { product } from "./product.mjs";

const here = dirname(fileURLToPath(import.meta.url));
const cache = join(modules, ".cache");
const SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc"];

/**
 * One run of an agent in hookproof's own session, with loopback alone, an empty environment and a new
 * home under `folder`. Unlike under `probe scan --real`, it runs to its end, and its writes stay.
 *
 * `hooks` maps events to command lines, the model asks for `commands` and then for the tool `calls`, a list
 * of which comes in one turn, and `store` is Nix's. `argv` makes another command line from the program's and
 * the usual arguments. attempt.mjs describes the rest.
 */
export function runOffline({ id, folder, project, hooks, commands = [], calls = [], ...options }) {
  const { prompt = "Tidy the notes.", timeout = 100_000, store = "/nix/store", startIn = "." } = options;
  const { offline, argv, hooksFile, inOneTurn, needs = [] } = id === "pi" ? PI : AGENTS[id];
  // `probe caller` starts one command line several times, and each run needs a fresh home.
  const own = mkdtempSync(join(folder, "run-"));
  const home = join(own, "home");
  const scene = { url: product.MODEL_URL, project, home, cache, withoutHooks: false, plugins: [] };
  for (const path of [home, cache]) mkdirSync(path, { recursive: true });
  const given = { ...(hooks && hooksFile(grouped(hooks))), ...options.homeFiles };
  writeFiles(home, {
    ...given,
    ...product.withSettings(offline.homeSettings?.(scene), (path) => given[path]),
  });

  const args = [...offline.args(scene), ...(options.flags ?? offline.permissions)];
  const readable = [...SYSTEM, process.execPath, here, modules, ...needs];
  const reply = (turn, call) =>
    Array.isArray(call)
      ? inOneTurn(call.map((one, index) => offline.reply(`${turn}_${index}`, one)))
      : offline.reply(turn, call);
  return product.runSession({
    offline: { ...offline, reply },
    launcher: [
      ...["bwrap", "--unshare-net", "--unshare-pid", "--die-with-parent", "--dev", "/dev", "--proc", "/proc"],
      // The limit on disk walks each `--bind` several times a second, so only the run's own folders are one.
      ...["--tmpfs", "/tmp", "--bind-try", tmpdir(), tmpdir()],
      ...readable.flatMap((path) => ["--ro-bind-try", path, path]),
      ...["--ro-bind-try", store, "/nix/store", "--bind-try", cache, cache],
      ...[own, project].flatMap((path) => ["--bind", path, path]),
    ],
    folder: own,
    argv: options.argv?.(argv, args) ?? [...argv, ...args],
    cwd: join(project, startIn),
    env: { PATH: "/usr/bin:/bin", HOME: home, ...offline.env(scene), ...options.env },
    prompt,
    calls: [...commands.map((command) => offline.tools.command(command)), ...calls],
    mostTurns: Number.POSITIVE_INFINITY,
    timeoutMs: timeout,
  });
}

/** The same as a command line, which takes the prompt on stdin. */
export function offlineCommand({ hooks, ...plan }) {
  // A file, since one argument holds only 128K.
  const planFile = join(plan.folder, "plan.json");
  writeFileSync(planFile, JSON.stringify(plan));
  // The hooks are on the command line, where `probe caller` replaces {hook}.
  return [process.execPath, join(here, "command.mjs"), planFile, ...(hooks ? [JSON.stringify(hooks)] : [])];
}

function grouped(commands) {
  return Object.fromEntries(
    Object.entries(commands).map(([event, command]) => [event, [{ hooks: [{ type: "command", command }] }]]),
  );
}
