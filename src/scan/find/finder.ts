import { lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Problem } from "../../report/types.js";
import { BrokenFile, type Document } from "../syntax/node.js";
import { causeOf, readDocument } from "../syntax/read.js";
import type { Discovery, FoundHook } from "../types.js";

export const LEADS_OUTSIDE = "leads out of the scanned folder; scan that place too, or use --trust";

/**
 * Collects what a search finds, and is its only way to files. A scanned folder may come from anyone,
 * so nothing is read whose real path is outside `roots` and the Nix store.
 */
export class Finder {
  constructor(
    /** Real paths. */
    private readonly roots: readonly string[],
    readonly found: Discovery = { hooks: [], problems: [] },
    private readonly seen = new Set<string>(),
  ) {}

  /** The same search, with other bounds. */
  within(roots: readonly string[]): Finder {
    return new Finder(roots, this.found, this.seen);
  }

  /** A search whose results count for nothing. */
  aside(roots = this.roots): Finder {
    return new Finder(roots);
  }

  /** True the first time that it is asked about these things. */
  isNew(...things: unknown[]): boolean {
    const key = JSON.stringify(things);
    return this.seen.size < this.seen.add(key).size;
  }

  add(hook: FoundHook): void {
    this.found.hooks.push(hook);
  }

  report(severity: Problem["severity"], file: string, line: number | undefined, message: string): void {
    if (this.isNew(file, line, message))
      this.found.problems.push({ severity, message, file: shown(file), line });
  }

  holds(path: string): boolean {
    const real = realPath(path);
    const store = process.env.NIX_STORE_DIR || "/nix/store";
    // A store may also be kept under another root.
    if (real.includes("/nix/store/") || real.startsWith(`${store}/`)) return true;
    return this.roots.some((root) => isInside(real, root));
  }

  /** Undefined for a file that is absent, and for one that is broken, which is reported. */
  read(path: string): Document | undefined {
    return this.open(path, readDocument);
  }

  open<T>(path: string, reader: (path: string) => T): T | undefined {
    try {
      if (!exists(path)) return undefined;
      if (this.holds(path)) return reader(path);
      // Skills are often linked in from elsewhere, and few of them register a hook.
      this.report(path.endsWith(".md") ? "warning" : "error", path, undefined, `it ${LEADS_OUTSIDE}`);
    } catch (error) {
      if (!(error instanceof BrokenFile)) throw error;
      this.report("error", path, error.line, error.message);
    }
    return undefined;
  }

  /** The paths in a folder, in order, but for hidden ones. */
  list(folder: string, severity: Problem["severity"] = "error"): string[] {
    if (!isFolder(folder)) return [];
    try {
      if (this.holds(folder)) {
        const names = readdirSync(folder).filter((name) => !name.startsWith("."));
        return names.sort().map((name) => join(folder, name));
      }
      this.report(severity, folder, undefined, `it ${LEADS_OUTSIDE}`);
    } catch (error) {
      this.report(severity, folder, undefined, `it cannot be read: ${causeOf(error)}`);
    }
    return [];
  }
}

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** Also true for a link to nothing, and for a path that we may not look at: reading it says why. */
export function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EACCES";
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  } catch {
    return false;
  }
}

/** With the links resolved in as much of the path as exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(realPath(parent), relative(parent, path));
  }
}

/** As reports show it: editors and CI annotations want paths from the current folder. */
export function shown(path: string): string {
  return isInside(path, process.cwd()) ? relative(process.cwd(), path) || "." : path;
}
