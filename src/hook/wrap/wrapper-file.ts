import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { readStart } from "../../support/read-start.js";
import { wrappedHook } from "./render.js";

const MAX_WRAPPER_BYTES = 100_000;
const MAX_STEPS = 1000;

/** The path that `file` runs, if it is a wrapper that hookproof wrote. */
export function hookBehind(file: string): string | undefined {
  const bytes = readStart(file, MAX_WRAPPER_BYTES + 1);
  if (bytes === undefined || bytes.length > MAX_WRAPPER_BYTES) return undefined;
  const text = bytes.toString();
  const hook = wrappedHook(text);
  return hook?.isRelative ? `${dirname(file)}/${hook.path}` : hook?.path;
}

/** Does starting `hook` go by way of the name `output`, through any wrappers and links? It need not exist. */
export function leadsThrough(hook: string, output: string): boolean {
  const name = join(realpathSync.native(dirname(output)), basename(output));
  const present = lstatSync(name, { throwIfNoEntry: false });
  const wrappers = new Set<string>();
  for (
    let path: string | undefined = hook;
    path !== undefined && !wrappers.has(path);
    path = hookBehind(path)
  ) {
    wrappers.add(path);
    for (const step of namesOnTheWay(path)) {
      const stats = lstatSync(step, { throwIfNoEntry: false });
      if (step === name || (stats && stats.dev === present?.dev && stats.ino === present.ino)) return true;
    }
  }
  return false;
}

/** Each folder, link and file that the system looks up to open `path`. */
function* namesOnTheWay(path: string): Generator<string> {
  const parts = path.split("/");
  let folder = isAbsolute(path) ? "/" : process.cwd();
  for (let steps = 0; parts.length > 0 && steps < MAX_STEPS; steps++) {
    const name = join(folder, parts.shift() ?? "");
    yield name;
    if (lstatSync(name, { throwIfNoEntry: false })?.isSymbolicLink()) {
      const target = readlinkSync(name);
      parts.unshift(...target.split("/"));
      if (isAbsolute(target)) folder = "/";
    } else {
      folder = name;
    }
  }
}
