import { createHash } from "node:crypto";
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { attempt } from "../support/errors.js";
import { makeScratchFolder } from "../support/scratch.js";
import type { Snapshot } from "./snapshot.js";

/** A folder in which a hook waits while the spy has its place. It is also the lock on that place. */
export class Vault {
  readonly original: string;
  readonly spyDraft: string;
  readonly #ownerFile: string;

  static beside(hook: string): Vault {
    return new Vault(join(dirname(hook), `.${basename(hook)}.hookproof-backup`));
  }

  /** A copy in TMPDIR, for a command that cleans the hook's folder. */
  static spare(hook: string, snapshot: Snapshot): Vault {
    const vault = new Vault(makeScratchFolder(sparePrefix(hook)));
    try {
      vault.#sign();
      snapshot.writeTo(vault.original);
    } catch (error) {
      vault.discard();
      throw error;
    }
    return vault;
  }

  /** Only the user's own: anyone can write in TMPDIR. */
  static sparesOf(hook: string): Vault[] {
    const prefix = sparePrefix(hook);
    const isOwn = (entry?: Stats): boolean =>
      entry?.isDirectory() === true && entry.uid === process.getuid?.();
    return namesIn(tmpdir())
      .filter((name) => name.startsWith(prefix) && isOwn(entryAt(join(tmpdir(), name))))
      .map((name) => new Vault(join(tmpdir(), name)));
  }

  private constructor(readonly folder: string) {
    this.original = join(folder, "original");
    this.spyDraft = join(folder, "spy");
    this.#ownerFile = join(folder, "owner");
  }

  lock(): void {
    mkdirSync(this.folder);
    this.#sign();
  }

  requireAbandoned(): void {
    const owner = entryAt(this.#ownerFile) ? Number(readFileSync(this.#ownerFile, "utf8")) : 0;
    if (isRunning(owner))
      throw new Error(
        `process ${owner} is examining it. If it is not, remove ${this.#ownerFile} and try again`,
      );
  }

  /** Not recursive: whatever else is in there, or in its place, is not ours to delete. */
  unlock(): void {
    if (!entryAt(this.folder)?.isDirectory()) return;
    for (const file of [this.spyDraft, this.#ownerFile]) rmSync(file, { force: true });
    rmdirSync(this.folder);
  }

  /** For a spare, once the hook is back. */
  discard(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  #sign(): void {
    writeFileSync(this.#ownerFile, String(process.pid));
  }
}

export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}

function sparePrefix(hook: string): string {
  return `hookproof-backup-${createHash("sha256").update(hook).digest("hex").slice(0, 16)}`;
}

/** A shared TMPDIR may be one that nobody can list. */
function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? [];
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
