// The ways in which bubblewrap shows one of the user's folders or files.

import { cpSync, existsSync, statfsSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { execa } from "execa";
import { attempt } from "../../support/errors.js";
import { entryAt, isInside } from "../../support/files.js";
import { requireTool } from "../../support/host.js";
import { remembered } from "../../support/maps.js";
import type { Launcher } from "../driver/launch.js";
import type { OverlayLayer } from "../workspace.js";
import { IN_MEMORY, inWorkspace, survey, type Workspace } from "../workspace.js";

const ROOM_TO_WRITE = 500_000_000;
const attempts = new Map<string, Promise<boolean>>();

/** The places come from bubblewrap's own arguments, so that no mount can be forgotten. */
export function launcherOf(argv: readonly string[]): Launcher {
  const after = (...flags: string[]): string[] =>
    argv.filter((_, index) => flags.includes(argv[index - 1] ?? ""));
  // Its root holds /tmp, and each overlay that has no layer out here.
  return {
    argv,
    hasOwnPids: true,
    writes: after("--bind", "--overlay"),
    ownMounts: ["/", ...after("--tmpfs", "--dev")],
  };
}

/** Without a layer, what is written there is lost unseen. */
function overlayOf(folder: string, layer?: OverlayLayer): string[] {
  const writes = layer ? ["--overlay", layer.upper, layer.work] : ["--tmp-overlay"];
  return ["--overlay-src", folder, ...writes, folder];
}

/** Whether an overlay with a layer works. A container's shared memory may be too small for what a hook builds. */
async function canWatch(folder: string, bare: readonly string[]): Promise<boolean> {
  const { bavail = 0, bsize = 0 } = attempt(() => statfsSync(IN_MEMORY)) ?? {};
  if (bavail * bsize < ROOM_TO_WRITE) return false;
  return inWorkspace(async (workspace) => {
    const layer = attempt(() => workspace.newLayer());
    return layer !== undefined && works(bare, overlayOf(folder, layer), ["watch", folder]);
  });
}

/** Only trying tells: older bubblewraps have no overlays, and none works on a folder that holds a mount. */
function works(
  [bwrap = "", ...bare]: readonly string[],
  mounts: readonly string[],
  name = mounts,
): Promise<boolean> {
  return remembered(attempts, JSON.stringify([bwrap, ...name]), async () => {
    const args = [...bare, ...mounts, requireTool("sh"), "-c", ":"];
    return !(await execa(bwrap, args, { reject: false, stdin: "ignore", cwd: "/", timeout: 30_000 })).failed;
  });
}

export interface Mount {
  /** The arguments of each mount, of which the last is its place. */
  flags: string[][];
  /** The folder out here that takes what is written there. */
  writes?: string;
}

/** The best way that works here. Writes in the `written` folders are kept for us to see, in a layer or a copy. */
export async function mounterOf(
  folder: string,
  written: readonly string[],
  bare: readonly string[],
): Promise<(workspace: Workspace) => Mount> {
  if (written.includes(folder) && (await canWatch(folder, bare))) {
    return (workspace) => {
      const layer = workspace.newLayer();
      return { flags: [overlayOf(folder, layer)], writes: layer.upper };
    };
  }
  if (await works(bare, overlayOf(folder))) return () => ({ flags: [overlayOf(folder)] });
  const needsCopy = written.some((path) => isInside(path, folder));
  return (workspace) => (needsCopy && copied(folder, workspace)) || { flags: readOnly(folder) };
}

/** Stands in for an overlay, so that a hook can write in a small project. */
function copied(folder: string, workspace: Workspace): Mount | undefined {
  const { isSmall, channels, bulk } = survey(folder);
  if (!isSmall) return undefined;
  const copy = join(workspace.standIns, "copies", folder);
  const filter = (path: string): boolean => !channels.includes(path) && !bulk.includes(dirname(path));
  // What is too large to copy is read-only, but for the folder in which tools keep their caches.
  const caches = bulk.map((path) => join(path, ".cache")).filter((path) => entryAt(path)?.isDirectory());
  const inner = [...bulk.flatMap((path) => readOnly(path)), ...caches.map((path) => ["--tmpfs", path])];
  return attempt(() => {
    cpSync(folder, copy, { recursive: true, verbatimSymlinks: true, filter });
    return { flags: [["--bind", copy, folder], ...inner], writes: copy };
  });
}

export function readOnly(folder: string, shownAt = folder): string[][] {
  const { channels, unlisted } = survey(folder);
  const there = (path: string): string => join(shownAt, relative(folder, path));
  return [
    ["--ro-bind", folder, shownAt],
    ...channels.filter(existsSync).map((path) => ["--ro-bind", "/dev/null", there(path)]),
    ...unlisted.filter(existsSync).map((path) => ["--tmpfs", there(path)]),
  ];
}

/** A file, read-only, with another text if one is given. */
export function shownAlone(file: string, text: string | undefined, workspace: Workspace): string[] {
  if (text === undefined) return ["--ro-bind", file, file];
  const standIn = join(workspace.standIns, "private", file);
  workspace.seed(standIn, text, statSync(file).mode | 0o200);
  return ["--ro-bind", standIn, file];
}
