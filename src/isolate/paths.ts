import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { isInside } from "../is-inside.js";

export interface Link {
  path: string;
  target: string;
}

const LINK_LIMIT = 40;
/** Folders of the home that mix credentials with other things. */
const GUARDED_IN_HOME = [
  ...[".claude", ".codex", ".gemini", ".gemini/config", ".cursor", ".copilot", ".agents"],
  ...[".config", ".config/git", ".local", ".local/share", ".local/state", ".cache", ".cargo"],
  ...[".ssh", ".gnupg", ".aws", ".kube", ".docker"],
];
const SHARED = ["/tmp", "/var/tmp", "/var", "/var/lib", "/run", "/etc", "/home", "/root", "/mnt", "/media"];

export function realHome(): string {
  return follow(homedir())?.real ?? resolve(homedir());
}

/** A folder that is never shown whole, because more than a hook's files live there. */
export function isGuarded(folder: string): boolean {
  const home = realHome();
  const guarded = [...GUARDED_IN_HOME.map((name) => join(home, name)), ...SHARED, tmpdir()];
  return (
    isInside(home, folder) ||
    /^\/(?:proc|sys|dev|run\/user)(?:\/|$)/.test(folder) ||
    guarded.some((path) => path === folder || realPathOf(path) === folder)
  );
}

export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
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
