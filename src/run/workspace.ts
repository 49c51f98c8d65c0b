import {
  chmodSync,
  type Dirent,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../support/errors.js";
import { randomId } from "../support/random-id.js";
import { inScratch, makeScratchFolder } from "../support/scratch.js";

/** The scratch folders of one trial. Each trial gets new ones, so that none sees another's state. */
export class Workspace {
  readonly root: string = makeScratchFolder("hookproof");
  readonly project: string = join(this.root, "project");
  readonly home: string = join(this.root, "home");
  readonly tmp: string = join(this.root, "tmp");
  /** For a sandbox's copies of real folders. */
  readonly standIns: string = join(this.root, "stand-ins");
  /** Hooks key their state by session, often outside any scratch folder. */
  readonly sessionId: string = randomId();
  #seeded = new Set<string>();

  constructor() {
    try {
      for (const folder of [this.project, this.home, this.tmp]) inScratch(() => mkdirSync(folder));
    } catch (error) {
      this.remove();
      throw error;
    }
  }

  /** Writes a file that the hook may expect to find. A path that ends in a slash makes a folder. */
  seed(path: string, text: string): void {
    inScratch(() => {
      mkdirSync(path.endsWith("/") ? path : dirname(path), { recursive: true });
      if (!path.endsWith("/")) writeFileSync(path, text);
    });
    this.#seeded.add(path);
  }

  link(path: string, target: string): void {
    inScratch(() => {
      mkdirSync(dirname(path), { recursive: true });
      if (!existsSync(path)) symlinkSync(target, path);
    });
    this.#seeded.add(path);
  }

  /** What the hook left here: all entries, and the files among them that hold something. */
  leftovers(): { entries: number; filledFiles: number } {
    const known = [...this.#seeded];
    const made = [this.project, this.home, this.tmp]
      .flatMap((folder) => [...walk(folder)])
      .filter(([path]) => !known.some((seeded) => seeded === path || seeded.startsWith(`${path}/`)));
    const filled = made.filter(([path, entry]) => entry.isFile() && sizeOf(path) > 0);
    return { entries: made.length, filledFiles: filled.length };
  }

  remove(): void {
    try {
      rmSync(this.root, { recursive: true, force: true });
    } catch {
      // The hook locked a folder, or a process of its own is still writing there.
      attempt(() => chmodSync(this.root, 0o700));
      for (const [path, entry] of walk(this.root)) {
        if (entry.isDirectory()) attempt(() => chmodSync(path, 0o700));
      }
      attempt(() => rmSync(this.root, { recursive: true, force: true, maxRetries: 3 }));
    }
  }
}

/** Yields a folder before it enters it, and follows no link. */
function* walk(folder: string): Generator<[string, Dirent]> {
  for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
    const path = join(folder, entry.name);
    yield [path, entry];
    if (entry.isDirectory()) yield* walk(path);
  }
}

function sizeOf(path: string): number {
  return attempt(() => lstatSync(path).size) ?? 0;
}
