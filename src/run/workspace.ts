import { randomUUID } from "node:crypto";
import { constants, cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { attempt, ProbeError } from "../support/errors.js";
import { BULK_FOLDERS, entryAt, exists, isFolder, isInside, isUnlinked, realPath } from "../support/files.js";
import { entriesUnder, foldersAbove, listFolder, pathsIn } from "../support/folders.js";
import { remembered } from "../support/maps.js";
import { inScratch, makeScratch, type Scratch } from "../support/scratch.js";

export interface OverlayLayer {
  upper: string;
  work: string;
}

/** On a disk, each overlay would flush the whole file system as it ends. */
export const IN_MEMORY = "/dev/shm";
/** What git and interpreters write, whatever the hook does. */
const BY_THE_WAY = /\/(?:__pycache__|\.git(?=$|\/index$))(?:\/|$)/;

const { O_WRONLY, O_CREAT, O_TRUNC, O_NOFOLLOW, O_NONBLOCK } = constants;
const NO_LINK = (O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK) as unknown as string;

/** The scratch folders of one trial. Each trial gets new ones, so that none sees another's state. */
export class Workspace {
  readonly #scratch = makeScratch("hookproof");
  readonly root: string = this.#scratch.path;
  readonly project: string = join(this.root, "project");
  readonly home: string = join(this.root, "home");
  readonly tmp: string = join(this.root, "tmp");
  /** What a sandbox shows as /tmp, where that must outlast one run. */
  readonly sharedTmp: string = join(this.root, "shared-tmp");
  /** For a sandbox's copies of real folders. */
  readonly standIns: string = join(this.root, "stand-ins");
  /** For a stand-in of the project. */
  readonly laid: string = join(this.root, "laid");
  /** Hooks key their state by session, often outside any scratch folder. */
  readonly sessionId: string = randomUUID();
  #seeded = new Set<string>();
  #inMemory: Scratch | undefined;
  #layers: string[] = [];

  constructor() {
    try {
      for (const folder of [this.project, this.home, this.tmp]) inScratch(() => mkdirSync(folder));
    } catch (error) {
      this.remove();
      throw error;
    }
  }

  /** Writes a file that the hook may expect to find. A path that ends in a slash makes a folder. */
  seed(path: string, text: Buffer | string, mode?: number): void {
    if (![this.root, ...this.#layers].some((folder) => isInside(realPath(path), folder)))
      throw new ProbeError(`${path} is outside the trial's folders`);
    inScratch(() => {
      mkdirSync(path.endsWith("/") ? path : dirname(path), { recursive: true });
      if (!path.endsWith("/")) writeFileSync(path, text, { mode, flag: NO_LINK });
    });
    this.#seeded.add(path);
  }

  seedAll(folder: string, files: Files): void {
    for (const [path, text] of Object.entries(files)) {
      if (!isInside(join(folder, path), folder)) throw new ProbeError(`${path} is outside the project`);
      this.seed(join(folder, path), text);
    }
  }

  link(path: string, target: string): void {
    inScratch(() => {
      mkdirSync(dirname(path), { recursive: true });
      if (!exists(path)) symlinkSync(target, path);
    });
    this.#seeded.add(path);
  }

  /** Copies into `target` what it does not have yet. */
  copyMissing(source: string, target: string, leftOut: readonly string[] = []): void {
    const filter = (from: string, path: string): boolean => {
      if (leftOut.includes(from)) return false;
      this.#seeded.add(path);
      return isFolder(path) || !exists(path);
    };
    inScratch(() => cpSync(source, target, { recursive: true, verbatimSymlinks: true, filter }));
  }

  /** Two folders for an overlay, in whose upper one the hook's writes can be seen. */
  newLayer(): OverlayLayer {
    this.#inMemory ??= makeScratch("hookproof", { tmpdir: IN_MEMORY });
    const folder = join(this.#inMemory.path, String(this.#layers.length));
    const layer = { upper: join(folder, "upper"), work: join(folder, "work") };
    for (const path of Object.values(layer)) inScratch(() => mkdirSync(path, { recursive: true }));
    this.#layers.push(layer.upper);
    return layer;
  }

  /** What the hook left here: all entries, and the files among them that hold something. */
  leftovers(): { entries: number; filledFiles: number } {
    const known = new Set([...this.#seeded].flatMap((path) => [resolve(path), ...foldersAbove(path)]));
    const made = [this.project, this.home, this.tmp, this.laid, ...this.#layers]
      .filter(isUnlinked)
      .flatMap((folder) => [...entriesUnder(folder)].map(([path]) => path))
      // A caller's variable may name a file there for the hook to write.
      .concat(pathsIn(this.root).filter((path) => entryAt(path)?.isFile()))
      .filter((path) => !BY_THE_WAY.test(path) && !known.has(path));
    const filled = made.map(entryAt).filter((entry) => entry?.isFile() && entry.size > 0);
    return { entries: made.length, filledFiles: filled.length };
  }

  /** When each file and folder that a hook could keep something in was last changed. */
  stamps(): Map<string, number> {
    const paths = [
      this.project,
      this.home,
      this.tmp,
      this.sharedTmp,
      this.laid,
      this.standIns,
      ...this.#layers,
    ]
      .filter(isUnlinked)
      .flatMap((folder) => [...entriesUnder(folder)].map(([path]) => path))
      .filter((path) => !BY_THE_WAY.test(path) && !path.includes("/.git/objects/"));
    return new Map(paths.map((path) => [path, entryAt(path)?.mtimeMs ?? 0]));
  }

  remove(): void {
    this.#scratch.remove();
    this.#inMemory?.remove();
  }
}

export type Files = Readonly<Record<string, Buffer | string>>;

/** Only a whole repository has a config, and only a linked worktree a file. It takes nothing from the project's. */
export const hasOwnRepository = (files: Files): boolean => ".git/config" in files || ".git" in files;

export const standInRoot = (project: string, workspace: Workspace): string =>
  join(workspace.laid, basename(project) || "project");

/** A stand-in for a project with these files and folders laid in it. All else in it is a link, so the real one is not written to. */
export function layProject(project: string, files: Files, workspace: Workspace): string {
  const root = standInRoot(project, workspace);
  const paths = Object.keys(files).map((path) => join(path).replace(/\/$/, "/-"));
  workspace.seedAll(root, files);
  const links = [...new Set(paths.flatMap(foldersAbove))]
    .filter((folder) => !(hasOwnRepository(files) && isInside(folder, ".git")))
    .flatMap((folder) => listFolder(project, folder).map((name) => join(folder, name)))
    .filter((path) => !exists(join(root, path)));
  for (const path of links) workspace.link(join(root, path), join(project, path));
  return root;
}

/** The same, where all else is a copy, but for what is too large for one: its folders of packages, or all of it. */
export function copyOrLayProject(project: string, files: Files, workspace: Workspace): string {
  const root = standInRoot(project, workspace);
  const { bulk, channels, isSmall } = survey(project);
  const hooks = join(project, ".git/hooks");
  if (isSmall) {
    workspace.seedAll(root, files);
    const leftOut = [...bulk, ...channels, ...(hasOwnRepository(files) ? [join(project, ".git")] : [])];
    workspace.copyMissing(project, root, leftOut);
    for (const path of bulk) workspace.link(join(root, relative(project, path)), path);
  } else layProject(project, files, workspace);
  if (!(".git/config" in files) || !isFolder(hooks)) return root;
  // The hook that is tried may be one of these. A link must not get another folder of the user's copied.
  if (isSmall && isInside(realPath(hooks), realPath(project)))
    workspace.copyMissing(realPath(hooks), join(root, ".git/hooks"));
  else workspace.link(join(root, ".git/hooks"), realPath(hooks));
  return root;
}

export interface Survey {
  /** Sockets and FIFOs, which a read-only mount would leave working. */
  channels: string[];
  /** Folders that could not be listed, and so may hold either. */
  unlisted: string[];
  /** The folders of packages and history that make it too large to copy. */
  bulk: string[];
  /** Without those, it is quick enough to copy for every trial. */
  isSmall: boolean;
}

const SMALL = { entries: 3000, bytes: 30_000_000 };
const surveys = new Map<string, Survey>();

/** Looks through a folder that cannot be overlaid, once. */
export function survey(root: string): Survey {
  return remembered(surveys, root, () => {
    const found: Omit<Survey, "isSmall"> = { channels: [], unlisted: [], bulk: [] };
    // The room that is left, with the bulk and without.
    const [all, own] = [{ ...SMALL }, { ...SMALL }];
    const fits = (room: typeof SMALL): boolean => room.entries >= 0 && room.bytes >= 0;
    const visit = (folder: string, isBulk: boolean): void => {
      const entries = attempt(() => readdirSync(folder, { withFileTypes: true }));
      if (entries === undefined) found.unlisted.push(folder);
      for (const entry of entries ?? []) {
        const path = join(folder, entry.name);
        const opensBulk = !isBulk && entry.isDirectory() && BULK_FOLDERS.includes(entry.name);
        if (opensBulk) found.bulk.push(path);
        if (entry.isDirectory()) visit(path, isBulk || opensBulk);
        else if (!entry.isFile() && !entry.isSymbolicLink()) found.channels.push(path);
        for (const room of (isBulk ? [all] : [all, own]).filter(fits)) {
          room.entries--;
          room.bytes -= entryAt(path)?.size ?? 0;
        }
      }
    };
    visit(root, false);
    return { ...found, isSmall: fits(own), bulk: fits(all) ? [] : found.bulk };
  });
}

/** Does some work in scratch folders, which are gone once it has ended. */
export async function inWorkspace<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
  const workspace = new Workspace();
  try {
    return await work(workspace);
  } finally {
    workspace.remove();
  }
}
