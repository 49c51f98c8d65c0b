import { statSync } from "node:fs";
import { resolve } from "node:path";
import { ProbeError } from "../support/errors.js";

export function checkedFolder(folder: string): string {
  try {
    if (statSync(folder).isDirectory()) return resolve(folder);
  } catch {
    // Reported below, like a file.
  }
  throw new ProbeError(`cwd ${folder} is not a folder`);
}
