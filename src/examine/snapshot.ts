import {
  chmodSync,
  lchownSync,
  lstatSync,
  lutimesSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../support/errors.js";
import { randomId } from "../support/random-id.js";

/** A file or a symbolic link, held in memory, where no command can reach it. */
export class Snapshot {
  readonly #stats: Stats;
  readonly #content: Buffer;

  constructor(path: string) {
    this.#stats = lstatSync(path);
    if (!this.#stats.isFile() && !this.#stats.isSymbolicLink()) throw new Error("it is not a regular file");
    this.#content = this.#stats.isFile() ? readFileSync(path) : readlinkSync(path, "buffer");
  }

  /** Whether the same kind, mode and bytes stand there. */
  matches(path: string): boolean {
    try {
      const other = new Snapshot(path);
      return other.#stats.mode === this.#stats.mode && other.#content.equals(this.#content);
    } catch {
      return false;
    }
  }

  /** In one step, so that the path never holds half of it. */
  writeTo(path: string): void {
    const { mode, uid, gid, atime, mtime } = this.#stats;
    const draft = join(dirname(path), `.hookproof-${randomId()}`);
    try {
      if (this.#stats.isFile()) writeFileSync(draft, this.#content, { flag: "wx", mode: 0o600 });
      else symlinkSync(this.#content, draft);
      // Only root may give a file away, and a copy of one's own is better than none.
      attempt(() => lchownSync(draft, uid, gid));
      if (this.#stats.isFile()) chmodSync(draft, mode & 0o7777);
      lutimesSync(draft, atime, mtime);
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  }
}
