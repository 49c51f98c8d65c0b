import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { attempt, ProbeError } from "./errors.js";

export const SCRIPT_EXTENSION = /^\.(?:(?:ba|z|k|fi)?sh|[cm]?[jt]s|py|rb|pl|php|lua|jq|awk)$/;

/** Folders of packages, build output and history. */
export const BULK_FOLDERS: readonly string[] = ["node_modules", ".git", ".venv", "venv", "vendor", "target"];

/** Also true for a link to nothing, and for a path that we may not look at: reading it says why. */
export function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EACCES";
  }
}

/** What stands at a path, without following a link. Undefined where nothing can be seen. */
export function entryAt(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function isSameFile(one: Stats | undefined, other: Stats | undefined): boolean {
  return one !== undefined && one.dev === other?.dev && one.ino === other.ino;
}

export function isFolder(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false;
}

/** Undefined where the path leads nowhere. */
export function realPathOf(path: string): string | undefined {
  return attempt(() => realpathSync.native(path));
}

/** With the links resolved in as much of the path as exists. */
export function realPath(path: string): string {
  const parent = dirname(path);
  return realPathOf(path) ?? (parent === path ? path : join(realPath(parent), relative(parent, path)));
}

/** As reports show it: editors and CI annotations want paths from the current folder. */
export function shown(path: string): string {
  return isInside(path, process.cwd()) ? relative(process.cwd(), path) || "." : path;
}

/** Whether `path` is `folder` or lies below it. Both are absolute and normal. */
export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** The absolute path of a `cwd` option. */
export function checkedFolder(folder: string): string {
  if (isFolder(folder)) return resolve(folder);
  throw new ProbeError(`cwd ${folder} is not a folder`);
}

/** The first executable file of this name in the absolute folders of `searchPath`. */
export function findProgram(name: string, searchPath: string): string | undefined {
  return searchPath
    .split(":")
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isExecutableFile);
}

export function isFile(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;
}

export function isExecutableFile(path: string): boolean {
  return isFile(path) && attempt(() => accessSync(path, constants.X_OK) ?? true) === true;
}

export function withOpenFile<T>(path: string, flags: number | "r", use: (descriptor: number) => T): T {
  const descriptor = openSync(path, flags);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** The first bytes of a regular file. Throws for anything else: a FIFO would never answer. */
export function readRegular(path: string, limit: number): Buffer {
  return withOpenFile(path, constants.O_RDONLY | constants.O_NONBLOCK, (descriptor) => {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    return readUpTo(descriptor, Math.min(limit, stats.size));
  });
}

/** The same, or undefined where it cannot be read. */
export function readStart(path: string, limit: number): Buffer | undefined {
  return attempt(() => readRegular(path, limit));
}

/** The start of a file of settings or code. Empty where it cannot be read. */
export function textAt(...path: string[]): string {
  return readStart(path.join("/"), 256_000)?.toString("utf8") ?? "";
}

export function readUpTo(descriptor: number, limit: number): Buffer {
  const buffer = Buffer.allocUnsafe(limit);
  let length = 0;
  for (let read = 1; read > 0 && length < limit; length += read)
    read = readSync(descriptor, buffer, length, limit - length, null);
  return buffer.subarray(0, length);
}

export function endOf(file: string, bytes: number): string {
  const size = statSync(file).size;
  const buffer = Buffer.alloc(Math.min(size, bytes));
  const read = withOpenFile(file, "r", (fd) => readSync(fd, buffer, 0, buffer.length, size - buffer.length));
  return buffer.toString("utf8", 0, read);
}

/** It is there, and no link leads to it. A hook may leave one, to get another file read or written. */
export const isUnlinked = (path: string): boolean => realPathOf(path) === path;
