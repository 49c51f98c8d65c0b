import { basename, join } from "node:path";
import { matches } from "../../source/patterns.js";
import { isFolder, realPath } from "../../support/files.js";
import type { Finder } from "./finder.js";

/**
 * The paths under `root` that fit. One with no wildcard need not exist.
 * Not a glob library: each folder must be listed through the finder, which keeps to its bounds.
 */
export function filesFitting(finder: Finder, root: string, pattern: string): string[] {
  const entered = new Set<string>();
  const follow = (path: string, steps: readonly string[]): string[] => {
    const [step, ...rest] = steps;
    if (step === undefined) return [path];
    if (!/[*?[]/.test(step)) return follow(join(path, step), rest);
    const children = finder.list(path);
    if (step !== "**")
      return children
        .filter((child) => fits(step, basename(child)) && isFolder(child) === rest.length > 0)
        .flatMap((child) => follow(child, rest));
    // Links may lead in a circle.
    if (entered.size === entered.add(realPath(path)).size) return [];
    const folders = children.filter((child) => isFolder(child) && basename(child) !== "node_modules");
    return [...follow(path, rest), ...folders.flatMap((child) => follow(child, steps))];
  };
  return follow(root, pattern.split("/"));
}

/** `matches` gives up at a time limit, so the agents' own patterns, which are all endings, do without it. */
const fits = (pattern: string, name: string): boolean =>
  /^\*[\w.]*$/.test(pattern) ? name.endsWith(pattern.slice(1)) : matches({ pattern, syntax: "glob" }, name);
