import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

/**
 * Makes a folder and those above it, and gives the ones that it made, outermost first. Node's
 * recursive mkdir loops for good where a folder exists but answers ENOENT, as /proc does.
 */
export function makeFolders(folder: string, mode?: number): string[] {
  const made = existsSync(dirname(folder)) ? [] : makeFolders(dirname(folder), mode);
  try {
    mkdirSync(folder, { mode });
    return [...made, resolve(folder)];
  } catch (error) {
    if (!existsSync(folder)) throw error;
    if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
    return made;
  }
}
