import { accessSync, constants, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { attempt } from "./errors.js";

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
