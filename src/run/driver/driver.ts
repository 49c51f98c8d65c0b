import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import type { Readable } from "node:stream";
import driverScript from "../../../shell/trial.sh";
import { messageOf, ProbeError } from "../../support/errors.js";
import { isFolder } from "../../support/files.js";
import { findTool, requireTool, signalGroup } from "../../support/host.js";
import { within } from "../../support/tasks.js";
import type { Launch, Output } from "./launch.js";
import { Limits } from "./limits.js";
import { Stopwatch } from "./stopwatch.js";

const TAIL_BYTES = 16_000;

/** Reads a stream to its end, keeping its first `limit` bytes and a short tail. */
export class Capture {
  readonly closed: Promise<true>;
  bytes = 0;
  #head: Buffer[] = [];
  #headBytes = 0;
  #tail: Buffer = Buffer.alloc(0);

  constructor(
    protected readonly stream: Readable,
    limit: number,
  ) {
    stream.on("data", (chunk: Buffer) => this.#take(chunk, limit));
    this.closed = new Promise((resolve) => {
      stream.once("end", () => resolve(true)).once("close", () => resolve(true));
    });
  }

  get isClosed(): boolean {
    return !this.stream.readable;
  }

  output(): Output {
    return {
      text: Buffer.concat([...this.#head, this.#tail]).toString("utf8"),
      bytes: this.bytes,
      clipped: this.#headBytes + this.#tail.length < this.bytes,
    };
  }

  #take(chunk: Buffer, limit: number): void {
    this.bytes += chunk.length;
    if (this.#headBytes < limit) {
      this.#head.push(chunk);
      this.#headBytes += chunk.length;
    } else {
      this.#tail = Buffer.concat([this.#tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    }
  }
}

type ReportName = "pid" | "exit" | "writer" | "counted" | "stderr" | "end";

/** The `NAME VALUE` lines that shell/trial.sh sends. The hook has no way to write here. */
export class Reports extends Capture {
  number(name: ReportName): number | null {
    const value = new RegExp(`^${name} (.*)\\n`, "m").exec(this.output().text)?.[1];
    return value === undefined ? null : Number(value);
  }

  has(name: ReportName): boolean {
    return this.number(name) !== null;
  }

  /** Whether the report came before the driver was done or gone. */
  arrival(name: ReportName): Promise<boolean> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (this.has(name) || this.has("end")) resolve(this.has(name));
      };
      this.stream.on("data", check);
      check();
      void this.closed.then(() => resolve(false));
    });
  }
}

/** Room for an answer that quotes the largest default event. */
const STDOUT_LIMIT = 6_000_000;
const STDERR_LIMIT = 64_000;
const ANNOUNCE_PID = 'echo "pid $$" >&3; exec "$@" 3>&-';
const EXIT_WAIT_MS = 5000;

/** The descriptors that shell/trial.sh lists. */
const FD = { diagnostics: 2, reports: 3, event: 4, unread: 5, stdout: 6, stderr: 7 };

const running = new Set<Driver>();
process.once("exit", () => {
  for (const driver of running) driver.kill();
});

/**
 * The running shell/trial.sh. It is started without execa, which hides EPIPE, takes descriptors
 * above 2 for one-way streams, and would double the command's start-up time.
 */
export class Driver {
  readonly reports: Reports;
  readonly stopwatch: Stopwatch;
  readonly event: Socket;
  readonly diagnostics: Capture;
  readonly unread: Capture;
  readonly stdout: Capture;
  readonly stderr: Capture;
  #stopped: Promise<void> | undefined;

  static async start(launch: Launch): Promise<Driver> {
    const limits = launch.launcher && new Limits(launch.launcher);
    const [program = "", ...args] = commandLine(launch, limits?.backstop);
    try {
      const child = spawn(program, args, {
        // A sandbox with mounts goes there itself, and may be the only one to have that folder.
        cwd: launch.launcher && !isFolder(launch.cwd) ? "/" : launch.cwd,
        env: launch.inheritedEnv,
        detached: true,
        stdio: ["ignore", "ignore", "pipe", "pipe", "pipe", "pipe", "pipe", "pipe"],
      });
      if (child.pid === undefined) await once(child, "spawn");
      return new Driver(child, limits, launch.launcher?.hasOwnPids ?? false);
    } catch (error) {
      throw new ProbeError(`cannot start a trial in ${launch.cwd}: ${messageOf(error)}`);
    }
  }

  private constructor(
    readonly child: ChildProcess,
    /** Only a sandbox has them. */
    readonly limits: Limits | undefined,
    private readonly hasOwnPids: boolean,
  ) {
    this.stopwatch = new Stopwatch(child.pid);
    limits?.watch(child.pid, () => this.kill());
    // A broken channel is part of what a trial observes; reads and writes report it themselves.
    for (const channel of child.stdio) channel?.on("error", () => {});
    this.diagnostics = new Capture(this.#channel(FD.diagnostics), 0);
    this.reports = new Reports(this.#channel(FD.reports), 0);
    this.event = this.#channel(FD.event).resume();
    this.unread = new Capture(this.#channel(FD.unread), 0);
    this.stdout = new Capture(this.#channel(FD.stdout), STDOUT_LIMIT);
    this.stderr = new Capture(this.#channel(FD.stderr), STDERR_LIMIT);
    running.add(this);
  }

  /** Lets those that wait at the trial's gate go on: the hook, or the two output relays. */
  openGate(waiters: number): void {
    this.#channel(FD.reports).write("\n".repeat(waiters));
  }

  kill(): void {
    // The hook first, or it would go on at the end of its input.
    this.#killHook();
    signalGroup(this.child.pid, "SIGKILL");
  }

  /** Ends the driver and the hook's process group, and takes in the last of what they sent. */
  stop(): Promise<void> {
    this.#stopped ??= this.#stop();
    return this.#stopped;
  }

  async #stop(): Promise<void> {
    this.limits?.stop();
    const knewHook = this.reports.has("pid");
    this.kill();
    await within(EXIT_WAIT_MS, Promise.all([this.reports.closed, this.unread.closed]));
    if (!knewHook) this.#killHook();
    for (const channel of this.child.stdio) channel?.destroy();
    running.delete(this);
  }

  #killHook(): void {
    if (!this.hasOwnPids) signalGroup(this.reports.number("pid"), "SIGKILL");
  }

  #channel(fd: number): Socket {
    return this.child.stdio[fd] as Socket;
  }
}

function commandLine(launch: Launch, backstop = ""): string[] {
  const [sh, cat, env] = [requireTool("sh"), requireTool("cat"), requireTool("env")];
  // It gives the hook a process group of its own, where the system has it.
  const setsid = findTool("setsid");
  const gate = launch.startWhenWritten ? "hook" : launch.holdOutputMs === undefined ? "none" : "output";
  const assignments = Object.entries(launch.env).map(([name, value]) => `${name}=${value}`);
  return [
    ...(launch.launcher?.argv ?? []),
    ...[sh, "-c", driverScript, "hookproof", cat, launch.stdin, launch.closeReadEnd ? "close" : "keep", gate],
    ...[env, "--", ...assignments, sh, "-c", backstop + ANNOUNCE_PID, "sh"],
    ...(setsid === undefined ? [] : [setsid]),
    ...launch.argv,
  ];
}
