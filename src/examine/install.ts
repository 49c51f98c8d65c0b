import { realpathSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt, messageOf, ProbeError } from "../support/errors.js";
import { randomId } from "../support/random-id.js";
import { makeFolders } from "./folders.js";
import { Snapshot } from "./snapshot.js";
import { isSpyScript, type Spy } from "./spy.js";
import { entryAt, Vault } from "./vault.js";

/**
 * The place of a hook that the spy takes. What stands there is renamed into a vault beside it, so the
 * very same file comes back. The command may clean that away, so there is a snapshot as well, and a
 * spare in TMPDIR that outlives a killed probe.
 */
export class Installation {
  readonly notes: string[] = [];
  #path: string;
  #locked = false;
  #madeFolders: string[] = [];
  #folderMode: number | undefined;
  #snapshot: Snapshot | undefined;
  #spare: Vault | undefined;

  constructor(path: string) {
    if (path === "" || path.endsWith("/"))
      throw new ProbeError(`cannot install at "${path}": name the hook's file`);
    this.#path = resolve(path);
  }

  install(spy: Spy): void {
    try {
      if (entryAt(this.#path)?.isDirectory()) throw new Error("it is a folder; name the hook's file");
      this.#madeFolders = makeFolders(dirname(this.#path));
      // The command may remove or redirect a link on the way.
      this.#path = join(realpathSync(dirname(this.#path)), basename(this.#path));
      this.#folderMode = statSync(dirname(this.#path)).mode & 0o7777;
      this.#recover();
      const vault = Vault.beside(this.#path);
      vault.lock();
      this.#locked = true;
      if (entryAt(this.#path)) {
        if (this.#holdsSpy())
          this.notes.push(
            `${this.#path} is the spy of a run that was killed; run it to see where your hook is`,
          );
        this.#snapshot = new Snapshot(this.#path);
        this.#spare = Vault.spare(this.#path, this.#snapshot);
      }
      // Written aside, so that the hook's place never holds half a spy.
      const script = spy.script({ backup: vault.original, spare: this.#spare?.original });
      writeFileSync(vault.spyDraft, script, { mode: 0o755 });
      if (this.#snapshot) renameSync(this.#path, vault.original);
      renameSync(vault.spyDraft, this.#path);
    } catch (error) {
      throw new ProbeError(`cannot install at ${this.#path}: ${messageOf(error)}`);
    }
  }

  /** Safe to call after an `install` that failed at any point. */
  restore(): void {
    try {
      if (this.#locked) this.#putBack(this.#snapshot);
      this.#locked = false;
    } catch (error) {
      throw new ProbeError(`cannot put ${this.#path} back: ${messageOf(error)}${this.#whereabouts()}`);
    }
    this.#spare?.discard();
    // The command may have put something there.
    for (const folder of this.#madeFolders.splice(0).reverse()) attempt(() => rmdirSync(folder));
  }

  #recover(): void {
    const spares = Vault.sparesOf(this.#path);
    const left = [Vault.beside(this.#path), ...spares].filter(({ folder }) => entryAt(folder));
    if (left.length === 0) return;
    for (const vault of left) vault.requireAbandoned();
    const copies = left.map(({ original }) => original).filter((path) => entryAt(path));
    const snapshot = copies[0] === undefined ? undefined : new Snapshot(copies[0]);
    if (snapshot && this.#holdsAnothersFile(snapshot)) {
      throw new Error(
        `a run that was killed left ${copies.join(" and ")}, and the hook has been replaced since. Remove the version that you do not want`,
      );
    }
    this.#putBack(snapshot);
    for (const spare of spares) {
      if (!entryAt(spare.original) || snapshot?.matches(spare.original)) spare.discard();
      else this.notes.push(`a run that was killed left another version of the hook in ${spare.original}`);
    }
    this.notes.push(`${this.#path} was put back as it was before an earlier run, which was killed`);
  }

  #putBack(snapshot: Snapshot | undefined): void {
    const vault = Vault.beside(this.#path);
    if (snapshot === undefined) {
      if (this.#holdsSpy()) rmSync(this.#path);
    } else {
      makeFolders(dirname(this.#path), this.#folderMode);
      if (this.#holdsAnothersFile(snapshot)) this.#setAside(this.#path);
      if (snapshot.matches(vault.original)) renameSync(vault.original, this.#path);
      else if (!snapshot.matches(this.#path)) {
        snapshot.writeTo(this.#path);
        this.notes.push(`the command removed or changed the backup, so ${this.#path} came back from a copy`);
      }
      if (entryAt(vault.original)) this.#setAside(vault.original);
    }
    try {
      vault.unlock();
    } catch (error) {
      this.notes.push(`cannot remove ${vault.folder}: ${messageOf(error)}`);
    }
  }

  #setAside(path: string): void {
    const aside = join(dirname(this.#path), `.${basename(this.#path)}.hookproof-replaced-${randomId()}`);
    renameSync(path, aside);
    this.notes.push(`the command replaced ${path}; what it wrote is in ${aside}`);
  }

  /** Names a whole copy of the hook, and writes one if the command has left none. */
  #whereabouts(): string {
    const snapshot = this.#snapshot;
    if (snapshot === undefined) return "";
    const kept = [Vault.beside(this.#path), this.#spare].find(
      (vault) => vault && snapshot.matches(vault.original),
    );
    try {
      return `\nYour hook is in ${(kept ?? Vault.spare(this.#path, snapshot)).original}`;
    } catch (error) {
      return `\nYour hook is lost: the command removed both backups, and no other could be written: ${messageOf(error)}`;
    }
  }

  #holdsSpy(): boolean {
    return entryAt(this.#path)?.isFile() === true && isSpyScript(this.#path);
  }

  #holdsAnothersFile(snapshot: Snapshot): boolean {
    return entryAt(this.#path) !== undefined && !this.#holdsSpy() && !snapshot.matches(this.#path);
  }
}
