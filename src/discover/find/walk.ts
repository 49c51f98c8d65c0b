import { type Dirent, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { grouped } from "../../support/numbers.js";
import { isInside, realPath } from "../../support/paths.js";
import { findInProject } from "../layouts/project.js";
import { causeOf } from "../syntax/read.js";
import { type Finder, holdsHome } from "./finder.js";

const FOLDER_LIMIT = 50_000;
/** Other people's packages, and build output. Hidden folders are left out too. */
const NOT_ENTERED = new Set(["node_modules", "vendor", "venv", "site-packages", "__pycache__", "target"]);

/** Adds every project and plugin at or under `root`, the nearest first. It follows no link. */
export function findUnderFolder(finder: Finder, root: string, excluded: readonly string[]): void {
  const folders = [root];
  // The home is for --user: as a project, it would be readable to its hooks.
  const home = realPath(finder.host.home);
  const leftOut = [
    ...excluded,
    ...(holdsHome(root, finder.host) ? [join(root, relative(realPath(root), home))] : []),
  ];
  for (const [index, folder] of folders.entries()) {
    if (index === FOLDER_LIMIT) {
      const message = `it holds more than ${grouped(FOLDER_LIMIT)} folders; name fewer, or exclude some`;
      finder.report("error", root, undefined, message);
      return;
    }
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      const severity = index === 0 ? "error" : "warning";
      finder.report(severity, folder, undefined, `it cannot be read: ${causeOf(error)}`);
    }
    findInProject(finder, folder, new Set(entries.map(({ name }) => name)));
    for (const entry of entries) {
      if (!entry.isDirectory() || entry.name.startsWith(".") || NOT_ENTERED.has(entry.name)) continue;
      const path = join(folder, entry.name);
      if (!leftOut.some((place) => isInside(path, place))) folders.push(path);
    }
  }
}
