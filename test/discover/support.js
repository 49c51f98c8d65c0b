import { spawnSync } from "node:child_process";
import { runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { skipUnless } from "../helpers/tools.js";

export const DRAINS = "#!/bin/sh\ncat >/dev/null\n";
export const DEAF = "#!/bin/sh\nexit 0\n";

export const lacksSandbox = skipUnless(
  process.platform === "darwin" ||
    spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0,
  "bubblewrap does not work here",
);

export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** A config in Claude Code's shape. The first command is on line 8, and each further one 4 lines on. */
export function grouped(event, ...handlers) {
  const hooks = handlers.map((handler) => ({
    type: "command",
    ...(typeof handler === "string" ? { command: handler } : handler),
  }));
  return json({ hooks: { [event]: [{ hooks }] } });
}

/** Runs `probe scan` in `cwd`, with a home of its own and nothing of the real one's. */
export function runScan(cwd, args = [], { env, ...options } = {}) {
  return runProbe(["scan", ...args], {
    cwd,
    extendEnv: false,
    env: { PATH: process.env.PATH, HOME: folderWith(), GIT_CONFIG_NOSYSTEM: "1", ...env },
    ...options,
  });
}

export async function scanJson(cwd, args = [], options = {}) {
  const result = await runScan(cwd, ["--format", "json", ...args], options);
  return { ...JSON.parse(result.stdout), exitCode: result.exitCode, stderr: result.stderr };
}

export const placeOf = ({ file, line }) => (line === undefined ? file : `${file}:${line}`);
export const rowOf = (hook) => `${placeOf(hook.origin)} ${hook.caller} ${hook.event}`;
export const linesOf = (problems) =>
  problems.map((problem) => `${problem.severity} ${placeOf(problem) ?? "-"} ${problem.message}`);
