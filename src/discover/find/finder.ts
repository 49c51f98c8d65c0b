import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Checkout } from "../../callers/loading.js";
import type { Discovery, FoundHook } from "../../model/discovery.js";
import type { CallerName } from "../../model/names.generated.js";
import type { Problem } from "../../model/report.js";
import { causeOf } from "../../support/errors.js";
import { exists, isFolder, isInside, realPath, shown } from "../../support/files.js";
import { foldersAbove } from "../../support/folders.js";
import type { Host } from "../../support/host.js";
import { BrokenFile, type Document } from "../syntax/node.js";
import { configKindOf, readDocument, readText } from "../syntax/read.js";

export const LEADS_OUTSIDE = "leads out of the scanned folder; scan that place too, or use --trust";

/** Real paths. */
type Bounds = readonly string[];
export const ANYWHERE: Bounds = ["/"];

export const holdsHome = (folder: string, { home }: Host): boolean =>
  isInside(realPath(home), realPath(folder));

/**
 * Collects what a search finds, and is its only way to files. A scanned folder may come from anyone,
 * so nothing is read whose real path is outside `roots` and the Nix store.
 */
export class Finder {
  constructor(
    readonly host: Host,
    private readonly roots: Bounds,
    /** The one caller whose configs are read. */
    readonly only?: CallerName,
    /** Set where the home is scanned too, so that its settings and a sole project's count for each other. */
    readonly together?: { project?: string; installedAs?(file: string): string },
    readonly found: Discovery = { hooks: [], problems: [] },
    private readonly seen = new Set<string>(),
  ) {}

  /** The same search, with other bounds. */
  within(roots: Bounds): Finder {
    return new Finder(this.host, roots, this.only, this.together, this.found, this.seen);
  }

  /** A search for every caller, whose results count for nothing. */
  aside(roots = this.roots): Finder {
    return new Finder(this.host, roots, undefined, this.together);
  }

  wants(caller: CallerName): boolean {
    return this.only === undefined || this.only === caller;
  }

  /** True the first time that it is asked about these things. */
  isNew(...things: unknown[]): boolean {
    const key = JSON.stringify(things);
    return this.seen.size < this.seen.add(key).size;
  }

  add(hook: FoundHook): void {
    if (this.wants(hook.caller)) this.found.hooks.push(hook);
  }

  report(severity: Problem["severity"], file: string, line: number | undefined, message: string): void {
    if (this.isNew(file, line, message))
      this.found.problems.push({
        severity,
        message,
        ...adviceFor(severity, file, line),
        file: shown(file),
        line,
      });
  }

  holds(path: string): boolean {
    if (this.roots.includes("/")) return true;
    const real = realPath(path);
    const store = this.host.env.NIX_STORE_DIR || "/nix/store";
    // A store may also be kept under another root.
    if (real.includes("/nix/store/") || real.startsWith(`${store}/`)) return true;
    const home = realPath(this.host.home);
    // A folder above the home does not bring the home with it.
    return this.roots.some((root) => isInside(real, root) && !(isInside(home, root) && isInside(real, home)));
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
      const severity = configKindOf(path) === "markdown" ? "warning" : "error";
      this.report(severity, path, undefined, `it ${LEADS_OUTSIDE}`);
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

/** Outside a repository, a project is its own top. */
export function checkoutOf(finder: Finder, folder: string): Checkout {
  const project = realPath(folder);
  const top = [project, ...foldersAbove(project)].find((path) => exists(join(path, ".git"))) ?? project;
  const link = isFolder(join(top, ".git"))
    ? undefined
    : finder.aside([top]).open(join(top, ".git"), readText);
  const main = /^gitdir: (.+)\/\.git\/worktrees\/[^/]+$/.exec(link?.trimEnd() ?? "")?.[1];
  return { project, top, main: main === undefined ? top : resolve(top, main) };
}

function adviceFor(severity: Problem["severity"], file: string, line: number | undefined): Partial<Problem> {
  if (line === undefined) return severity === "error" ? { effect: "No hook there is proven." } : {};
  if (/^hookproof\b.*\.json$/.test(basename(file)))
    return {
      effect: "The scan cannot tell what the hooks must do, so it gives no verdict.",
      fix: "Correct that line.",
    };
  return {
    effect:
      severity === "error"
        ? "The hooks at that place may never run, and are not proven."
        : "A hook that you count on may not run as you mean it to.",
    fix: "Correct that line. `probe scan --list` shows which hooks are then found.",
  };
}
