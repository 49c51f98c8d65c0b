import { readFileSync, type Stats, statfsSync, statSync } from "node:fs";
import { bytesIn } from "../../model/values.js";
import { attempt, ProbeError } from "../../support/errors.js";
import { entryAt } from "../../support/files.js";
import { entriesUnder, pathsIn } from "../../support/folders.js";
import { thisHost } from "../../support/host.js";
import type { Launcher } from "./launch.js";
import { memoryOf, processesUnder } from "./usage.js";

/** For all that runs in one sandbox. Threads count as processes, since each takes an id. */
const USUAL_LIMITS = { processes: "4096", memory: "8G", disk: "4G" };
type Resource = keyof typeof USUAL_LIMITS;

const LOOK_MS = { first: 250, least: 100, most: 1000 };
/** A look at many files takes long, and the next one then waits this many times as long. */
const REST = 10;

/** The trial was ended, so it shows nothing about the hook. */
export class LimitError extends ProbeError {}

function chosenLimits(): Record<Resource, string> {
  const limits = { ...USUAL_LIMITS };
  for (const entry of thisHost().env.HOOKPROOF_LIMITS?.split(",").filter(Boolean) ?? []) {
    const [name = "", ...rest] = entry.trim().split("=");
    const value = rest.join("=");
    if (!Object.hasOwn(limits, name) || !(bytesIn(value) >= 1))
      throw new ProbeError(
        `HOOKPROOF_LIMITS takes a list such as processes=9000,memory=16G,disk=10G, not "${entry}"`,
      );
    limits[name as Resource] = value;
  }
  return limits;
}

/** Holds one sandbox to its limits by looking at it: rlimits would spare root, and count what Go and Java only reserve. */
export class Limits {
  readonly #chosen = chosenLimits();
  readonly #startMs = Date.now();
  #passed: Resource | undefined;
  #wasOverMemory = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly launcher: Launcher) {}

  /**
   * Shell code for what could outrun a look. The kernel refuses processes well above the limit, so that a
   * hook is not left to fail in its own words, and takes the hook first where the machine's memory runs out.
   */
  get backstop(): string {
    const most = Math.ceil(this.#of("processes")) + Number(USUAL_LIMITS.processes);
    return `{ ulimit -u ${most} || ulimit -p ${most}; echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null;`;
  }

  watch(pid: number | undefined, end: () => void, waitMs = LOOK_MS.first): void {
    this.#timer = setTimeout(() => {
      const start = performance.now();
      this.look(pid);
      const restMs = Math.max(REST * (performance.now() - start), LOOK_MS.least);
      if (this.#passed) end();
      else this.watch(pid, end, Math.min(restMs, LOOK_MS.most));
    }, waitMs);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  look(pid: number | undefined): void {
    this.#passed ??= this.#exceeded(pid);
  }

  throwIfPassed(): void {
    const resource = this.#passed;
    if (resource === undefined) return;
    throw new LimitError(
      `it passed the sandbox's limit on ${resource} (${this.#chosen[resource]}) and was ended; if it needs more, set HOOKPROOF_LIMITS=${resource}=N`,
    );
  }

  #exceeded(root: number | undefined): Resource | undefined {
    const pids: string[] = [];
    let count = 0;
    for (const { pid, threads } of processesUnder(root)) {
      pids.push(pid);
      count += threads.length;
      if (count > this.#of("processes")) return "processes";
    }
    const isOverMemory = memoryOf(pids) > this.#of("memory");
    // For a moment, a child of vfork shows all its parent's memory as its own.
    if (isOverMemory && this.#wasOverMemory) return "memory";
    this.#wasOverMemory = isOverMemory;
    return diskUsedBy(pids, this.launcher, this.#startMs) > this.#of("disk") ? "disk" : undefined;
  }

  #of(resource: Resource): number {
    return bytesIn(this.#chosen[resource]);
  }
}

// How much the processes of a sandbox have written.

const BLOCK_BYTES = 512;
const TMPFS_MAGIC = 0x01021994;

/** In bytes. */
function diskUsedBy(pids: readonly string[], { writes, ownMounts }: Launcher, sinceMs: number): number {
  const devices = usedByDevice(pids, ownMounts);
  const named = writes.flatMap((folder) =>
    [...entriesUnder(folder)].flatMap(([path]) => entryAt(path) ?? []),
  );
  // Each file once, however many names it has. One that was last changed before the start is not theirs.
  const files = new Map<string, number>();
  for (const { dev, ino, blocks, ctimeMs } of [...named, ...pids.flatMap(namelessFilesOf)])
    if (ctimeMs >= sinceMs && !devices.has(dev)) files.set(`${dev} ${ino}`, blocks * BLOCK_BYTES);
  return [...devices.values(), ...files.values()].reduce((sum, bytes) => sum + bytes, 0);
}

/** Only a tmpfs that is not mounted out here: another mount may cover one, and bubblewrap starts in our root. */
function usedByDevice(pids: readonly string[], folders: readonly string[]): Map<number, number> {
  const ours = mountedDevices();
  const ownTmpfsAt = (path: string): [device: number, bytes: number] | undefined => {
    const { dev } = statSync(path);
    const { type, blocks, bfree, bsize } = statfsSync(path);
    return type === TMPFS_MAGIC && !ours.has(dev) ? [dev, (blocks - bfree) * bsize] : undefined;
  };
  const root = pids.map((pid) => `/proc/${pid}/root`).find((path) => attempt(() => ownTmpfsAt(path)));
  const found = root === undefined ? [] : folders.map((folder) => attempt(() => ownTmpfsAt(root + folder)));
  return new Map(found.filter((used) => used !== undefined));
}

/** Those of major number 0, as each tmpfs has, in the form of makedev(3). */
function mountedDevices(): Set<number> {
  const mounts = attempt(() => readFileSync("/proc/self/mountinfo", "latin1"));
  const minors = mounts?.match(/(?<=^\d+ \d+ 0:)\d+/gm)?.map(Number);
  return new Set(minors?.map((minor) => (minor % 256) + Math.floor(minor / 256) * 2 ** 20));
}

/** Temporary files are often removed as soon as they are open. */
function namelessFilesOf(pid: string): Stats[] {
  return pathsIn(`/proc/${pid}/fd`)
    .flatMap((fd) => attempt(() => statSync(fd)) ?? [])
    .filter((entry) => entry.isFile() && entry.nlink === 0);
}
