import {
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf, ProbeError } from "../errors.js";
import { isSpyScript, type Spy } from "./spy.js";

/**
 * The place of a hook that the spy takes. What stands there is only ever renamed, so a link stays a
 * link and a file keeps its mode and times. It waits in a hidden folder, which is also the lock.
 */
export class Installation {
  readonly notes: string[] = [];
  readonly #path: string;
  readonly #vault: string;
  readonly #backup: string;
  readonly #ownerFile: string;
  #locked = false;
  #firstMadeFolder: string | undefined;

  constructor(path: string) {
    if (path === "" || path.endsWith("/"))
      throw new ProbeError(`cannot install at "${path}": name the hook's file`);
    this.#path = resolve(path);
    this.#vault = join(dirname(this.#path), `.${basename(this.#path)}.hookproof-backup`);
    this.#backup = join(this.#vault, "original");
    this.#ownerFile = join(this.#vault, "owner");
  }

  install(spy: Spy): void {
    try {
      if (entryAt(this.#path)?.isDirectory()) throw new Error("it is a folder; name the hook's file");
      this.#firstMadeFolder = mkdirSync(dirname(this.#path), { recursive: true });
      if (entryAt(this.#vault)) this.#recover();
      mkdirSync(this.#vault);
      this.#locked = true;
      writeFileSync(this.#ownerFile, String(process.pid));
      // Written aside, so that the hook's place never holds half a spy.
      const draft = join(this.#vault, "spy");
      writeFileSync(draft, spy.script({ backup: this.#backup }), { mode: 0o755 });
      if (entryAt(this.#path)) renameSync(this.#path, this.#backup);
      renameSync(draft, this.#path);
    } catch (error) {
      throw new ProbeError(`cannot install at ${this.#path}: ${messageOf(error)}`);
    }
  }

  /** Safe to call after an `install` that failed at any point. */
  restore(): void {
    try {
      if (this.#locked) this.#putBack();
      this.#locked = false;
    } catch (error) {
      throw new ProbeError(`cannot put ${this.#path} back from ${this.#backup}: ${messageOf(error)}`);
    }
    this.#removeMadeFolders();
  }

  #recover(): void {
    const owner = entryAt(this.#ownerFile) ? Number(readFileSync(this.#ownerFile, "utf8")) : 0;
    if (isRunning(owner)) {
      throw new Error(
        `process ${owner} is examining it. If it is not, remove ${this.#ownerFile} and try again`,
      );
    }
    if (entryAt(this.#backup) && this.#holdsAnothersFile()) {
      throw new Error(
        `a run that was killed left ${this.#backup}, and the hook has been replaced since. Remove the one that you do not want`,
      );
    }
    this.#putBack();
    this.notes.push(`${this.#path} was put back as it was before an earlier run, which was killed`);
  }

  #putBack(): void {
    const hasBackup = entryAt(this.#backup) !== undefined;
    if (!this.#holdsAnothersFile()) {
      rmSync(this.#path, { force: true });
    } else if (hasBackup) {
      const aside = join(dirname(this.#path), `.${basename(this.#path)}.hookproof-replaced-${Date.now()}`);
      renameSync(this.#path, aside);
      this.notes.push(`the command replaced ${this.#path}; what it wrote is in ${aside}`);
    }
    if (hasBackup) renameSync(this.#backup, this.#path);
    for (const name of ["spy", "owner"]) rmSync(join(this.#vault, name), { force: true });
    // Not recursive: whatever else is in there is not ours to delete.
    if (entryAt(this.#vault)) rmdirSync(this.#vault);
  }

  #holdsAnothersFile(): boolean {
    const entry = entryAt(this.#path);
    return entry !== undefined && !(entry.isFile() && isSpyScript(this.#path));
  }

  #removeMadeFolders(): void {
    const first = this.#firstMadeFolder;
    try {
      for (let folder = dirname(this.#path); first && folder.startsWith(first); folder = dirname(folder))
        rmdirSync(folder);
    } catch {
      // The command has put something there.
    }
  }
}

function entryAt(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
