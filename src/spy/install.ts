import { randomUUID } from "node:crypto";
import {
  chmodSync,
  lchownSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { attempt, explained, messageOf, ProbeError } from "../support/errors.js";
import { entryAt, exists, textAt } from "../support/files.js";
import { makeFolders, pathsIn } from "../support/folders.js";
import { makeScratch, replaceFile } from "../support/scratch.js";
import { sha256 } from "../support/text.js";
import { isSpyScript, type Spy } from "./spy.js";

/**
 * The place of a hook that the spy takes. What stands there is renamed into a backup beside it, so the
 * very same file comes back. The command may clean that away, so there are a snapshot and a spare as well.
 */
export class Installation {
  readonly notes: string[] = [];
  #path: string;
  #isLocked = false;
  #madeFolders: string[] = [];
  #folderMode: number | undefined;
  #snapshot: Snapshot | undefined;
  #spare: string | undefined;

  constructor(path: string) {
    if (path === "" || path.endsWith("/"))
      throw new ProbeError(`cannot install at "${path}": name the hook's file`);
    this.#path = resolve(path);
  }

  install(spy: Spy): void {
    explained(`cannot install at ${this.#path}`, () => {
      if (entryAt(this.#path)?.isDirectory()) throw new Error("it is a folder; name the hook's file");
      this.#madeFolders = makeFolders(dirname(this.#path));
      // The command may remove or redirect a link on the way.
      const path = join(realpathSync(dirname(this.#path)), basename(this.#path));
      const backup = backupBeside(path);
      this.#path = path;
      this.#folderMode = statSync(dirname(path)).mode & 0o7777;
      this.#recover();
      mkdirSync(backup);
      this.#isLocked = true;
      writeFileSync(ownerFileOf(backup), String(process.pid));
      if (isSpyScript(path))
        this.notes.push(`${path} is the spy of a run that was killed; run it to see where your hook is`);
      if (exists(path)) {
        this.#snapshot = snapshotOf(path);
        this.#spare = makeSpare(path, this.#snapshot);
      }
      const script = spy.script({
        backup: originalIn(backup),
        spare: this.#spare && originalIn(this.#spare),
      });
      replaceFile(path, (draft) => {
        writeFileSync(draft, script, { mode: 0o755 });
        if (this.#snapshot) renameSync(path, originalIn(backup));
      });
    });
  }

  /** Safe to call after an `install` that failed at any point. */
  restore(): void {
    try {
      if (this.#isLocked) this.#putBack(this.#snapshot);
    } catch (error) {
      throw new ProbeError(`cannot put ${this.#path} back: ${messageOf(error)}${this.#whereabouts()}`);
    }
    if (this.#spare) rmSync(this.#spare, { recursive: true, force: true });
    // The command may have put something there.
    for (const folder of this.#madeFolders) attempt(() => rmdirSync(folder));
  }

  #recover(): void {
    const spares = sparesOf(this.#path);
    const left = [backupBeside(this.#path), ...spares].filter(exists);
    if (left.length === 0) return;
    left.forEach(requireAbandoned);
    const copies = left.map(originalIn).filter(exists);
    const snapshot = copies[0] === undefined ? undefined : snapshotOf(copies[0]);
    if (snapshot && this.#holdsAnothersFile(snapshot)) {
      throw new Error(
        `a run that was killed left ${copies.join(" and ")}, and the hook has been replaced since. Remove the version that you do not want`,
      );
    }
    this.#putBack(snapshot);
    for (const spare of spares) {
      const copy = originalIn(spare);
      if (!exists(copy) || (snapshot && standsAt(snapshot, copy)))
        rmSync(spare, { recursive: true, force: true });
      else this.notes.push(`a run that was killed left another version of the hook in ${copy}`);
    }
    this.notes.push(`${this.#path} was put back as it was before an earlier run, which was killed`);
  }

  #putBack(snapshot: Snapshot | undefined): void {
    const [path, backup] = [this.#path, backupBeside(this.#path)];
    const original = originalIn(backup);
    if (snapshot === undefined) {
      if (isSpyScript(path)) rmSync(path);
    } else {
      makeFolders(dirname(path), this.#folderMode);
      if (this.#holdsAnothersFile(snapshot)) this.#setAside(path);
      if (standsAt(snapshot, original)) renameSync(original, path);
      else if (!standsAt(snapshot, path)) {
        writeSnapshot(snapshot, path);
        this.notes.push(`the command removed or changed the backup, so ${path} came back from a copy`);
      }
      if (exists(original)) this.#setAside(original);
    }
    // Not recursive: whatever else is in there, or in its place, is not ours to delete.
    if (!entryAt(backup)?.isDirectory()) return;
    try {
      rmSync(ownerFileOf(backup), { force: true });
      rmdirSync(backup);
    } catch (error) {
      this.notes.push(`cannot remove ${backup}: ${messageOf(error)}`);
    }
  }

  #setAside(path: string): void {
    const aside = join(dirname(this.#path), `.${basename(this.#path)}.hookproof-replaced-${randomUUID()}`);
    renameSync(path, aside);
    this.notes.push(`the command replaced ${path}; what it wrote is in ${aside}`);
  }

  /** Names a whole copy of the hook, and writes one if the command has left none. */
  #whereabouts(): string {
    const snapshot = this.#snapshot;
    if (snapshot === undefined) return "";
    const backups = [backupBeside(this.#path), this.#spare];
    const kept = backups.find((backup) => backup && standsAt(snapshot, originalIn(backup)));
    try {
      return `\nYour hook is in ${originalIn(kept ?? makeSpare(this.#path, snapshot))}`;
    } catch (error) {
      return `\nYour hook is lost: the command removed both backups, and no other could be written: ${messageOf(error)}`;
    }
  }

  #holdsAnothersFile(snapshot: Snapshot): boolean {
    return exists(this.#path) && !isSpyScript(this.#path) && !standsAt(snapshot, this.#path);
  }
}

// The copies of a hook whose place the spy takes. A backup is a folder with the `original` and its `owner`'s pid.

/** A file or a symbolic link, held in memory, where no command can reach it. */
interface Snapshot {
  stats: Stats;
  content: Buffer;
}

function snapshotOf(path: string): Snapshot {
  const stats = lstatSync(path);
  if (!stats.isFile() && !stats.isSymbolicLink()) throw new Error("it is not a regular file");
  return { stats, content: stats.isFile() ? readFileSync(path) : readlinkSync(path, "buffer") };
}

/** Whether the same kind, mode and bytes stand there. */
function standsAt({ stats, content }: Snapshot, path: string): boolean {
  const other = attempt(() => snapshotOf(path));
  return other?.stats.mode === stats.mode && other.content.equals(content);
}

function writeSnapshot({ stats, content }: Snapshot, path: string): void {
  replaceFile(path, (draft) => {
    if (stats.isFile()) writeFileSync(draft, content, { flag: "wx", mode: 0o600 });
    else symlinkSync(content, draft);
    // Only root may give a file away, and a copy of one's own is better than none.
    attempt(() => lchownSync(draft, stats.uid, stats.gid));
    if (stats.isFile()) chmodSync(draft, stats.mode & 0o7777);
    lutimesSync(draft, stats.atime, stats.mtime);
  });
}

const originalIn = (backup: string): string => join(backup, "original");
const ownerFileOf = (backup: string): string => join(backup, "owner");

/** It is also the lock on the hook's place. */
const backupBeside = (hook: string): string => join(dirname(hook), `.${basename(hook)}.hookproof-backup`);

/** A backup in TMPDIR, for a command that cleans the hook's folder. It outlives a probe that is killed. */
function makeSpare(hook: string, snapshot: Snapshot): string {
  const { path, remove } = makeScratch(sparePrefix(hook), { keep: true });
  try {
    writeFileSync(ownerFileOf(path), String(process.pid));
    writeSnapshot(snapshot, originalIn(path));
    return path;
  } catch (error) {
    remove();
    throw error;
  }
}

/** Only the user's own: anyone can write in TMPDIR. */
function sparesOf(hook: string): string[] {
  const prefix = sparePrefix(hook);
  return pathsIn(tmpdir())
    .filter((path) => basename(path).startsWith(prefix))
    .filter((path) => entryAt(path)?.isDirectory() && entryAt(path)?.uid === process.getuid?.());
}

function requireAbandoned(backup: string): void {
  const file = ownerFileOf(backup);
  const owner = Number(textAt(file));
  if (isRunning(owner))
    throw new Error(`process ${owner} is examining it. If it is not, remove ${file} and try again`);
}

function sparePrefix(hook: string): string {
  return `hookproof-backup-${sha256(hook).slice(0, 16)}`;
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
