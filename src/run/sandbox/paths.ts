import { lstatSync, readlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { privateFolders } from "../../callers/home.js";
import type { Environment } from "../../model/values.js";
import type { Host } from "../../support/host.js";
import { isInside, realPath } from "../../support/paths.js";

export interface Link {
  path: string;
  target: string;
}

const LINK_LIMIT = 40;
const SHARED = ["/tmp", "/var/tmp", "/var", "/var/lib", "/run", "/etc", "/home", "/root", "/mnt", "/media"];

/**
 * Tells the folders that are never shown whole, because more than a hook's files live there.
 * `projects` are shown even where a variable puts a private folder inside one.
 */
export function guardFor(
  host: Host,
  variables: Environment,
  projects: readonly string[],
): (folder: string) => boolean {
  const home = realPath(host.home);
  const usual = privateFolders({ ...host, env: {} });
  const moved = [host.env, variables]
    .flatMap((env) => privateFolders({ ...host, env }))
    .filter((folder) => !usual.includes(folder))
    .map(realPath);
  const guarded = [...usual, ...moved, ...SHARED, tmpdir()].map(realPath);
  return (folder) =>
    isInside(home, folder) ||
    /^\/(?:proc|sys|dev|run\/user)(?:\/|$)/.test(folder) ||
    guarded.includes(folder) ||
    (!projects.includes(folder) && moved.some((inner) => isInside(inner, folder)));
}

/** Where a path leads, and each symbolic link on the way there. */
export function follow(path: string): { real: string; links: Link[] } | undefined {
  const links: Link[] = [];
  let real = "/";
  const pending = resolve(path).split("/");
  try {
    for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
      const next = name === ".." ? dirname(real) : join(real, name);
      if (!lstatSync(next).isSymbolicLink()) {
        real = next;
        continue;
      }
      const target = readlinkSync(next);
      if (links.push({ path: next, target }) > LINK_LIMIT) return undefined;
      if (isAbsolute(target)) real = "/";
      pending.unshift(...target.split("/"));
    }
  } catch {
    return undefined;
  }
  return { real, links };
}
