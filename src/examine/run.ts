import { closeSync, openSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { ProbeError } from "../support/errors.js";
import { signalGroup } from "../support/signal-group.js";
import { endOf, readCall, type SeenCall } from "./read-call.js";
import { type Spy, settledCalls } from "./spy.js";
import type { CallerRun, SpyMode } from "./types.js";

export interface CallerCommand {
  argv: readonly string[];
  input: string | Uint8Array;
  cwd: string | undefined;
  timeoutMs: number;
  signal: AbortSignal | undefined;
}

export interface SeenRun {
  record: CallerRun;
  calls: SeenCall[];
  /** The end of the command's stdout and stderr, together. */
  output: string;
}

const OUTPUT_KEPT_BYTES = 4_000_000;
const OUTPUT_LIMIT_BYTES = 256_000_000;
const POLL_MS = 50;
const KILL_AFTER_MS = 1000;

/** Runs the command once. Its streams are files: nothing can hold them open, and the spy can recognise them. */
export async function runCaller(launch: CallerCommand, spy: Spy, mode: SpyMode): Promise<SeenRun> {
  launch.signal?.throwIfAborted();
  const folder = spy.prepare(mode);
  writeFileSync(join(folder, "input"), launch.input);
  const ending = await runToEnd(launch, spy.path, folder);
  launch.signal?.throwIfAborted();
  const calls = (await settledCalls(folder, launch.timeoutMs, launch.signal)).map(readCall);
  const output = endOf(join(folder, "output"), OUTPUT_KEPT_BYTES);
  return { record: { spy: mode, calls: calls.length, ...ending }, calls, output };
}

async function runToEnd(
  { argv, cwd, timeoutMs, signal }: CallerCommand,
  hook: string,
  folder: string,
): Promise<Omit<CallerRun, "spy" | "calls">> {
  const [program = "", ...args] = argv.map((word) => word.replaceAll("{hook}", () => hook));
  const outputFile = join(folder, "output");
  const [input, output] = [openSync(join(folder, "input"), "r"), openSync(outputFile, "a")];
  // In a group of its own, so that all of it can be ended.
  const child = execa(program, args, {
    ...{ cwd, env: { HOOKPROOF_HOOK: hook }, detached: true, reject: false },
    // Open files, which execa's types know only as 0 to 9.
    stdio: [input, output, output] as [0, 1, 2],
  });
  for (const descriptor of [input, output]) closeSync(descriptor);

  const deadline = Date.now() + timeoutMs;
  const flooded = (): boolean =>
    (statSync(outputFile, { throwIfNoEntry: false })?.size ?? 0) > OUTPUT_LIMIT_BYTES;
  let stoppedAt: number | undefined;
  const watchdog = setInterval(() => {
    if (stoppedAt === undefined && (signal?.aborted || Date.now() > deadline || flooded())) {
      stoppedAt = Date.now();
      signalGroup(child.pid, "SIGTERM");
    } else if (stoppedAt !== undefined && Date.now() > stoppedAt + KILL_AFTER_MS) {
      signalGroup(child.pid, "SIGKILL");
    }
  }, POLL_MS);
  const {
    exitCode: exitStatus = null,
    signal: endingSignal = null,
    code,
  } = await child.finally(() => clearInterval(watchdog));
  if (child.pid === undefined)
    throw new ProbeError(`cannot run ${program}: ${code === "ENOENT" ? "it was not found" : code}`);
  if (stoppedAt === undefined) return { exitStatus, signal: endingSignal, timedOut: false };
  signalGroup(child.pid, "SIGKILL");
  if (flooded())
    throw new ProbeError(`${program} printed more than ${OUTPUT_LIMIT_BYTES / 1e6}M, and was ended`);
  return { exitStatus: null, signal: null, timedOut: true };
}
