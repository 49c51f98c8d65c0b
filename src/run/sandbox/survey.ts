import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";

export interface Survey {
  /** Sockets and FIFOs, which a read-only mount would leave working. */
  channels: string[];
  /** Folders that could not be listed, and so may hold either. */
  unlisted: string[];
  /** Quick enough to copy for every trial. */
  isSmall: boolean;
}

const SMALL = { entries: 3000, bytes: 30_000_000 };
const surveys = new Map<string, Survey>();

/** Looks through a folder that cannot be overlaid, once. */
export function survey(root: string): Survey {
  const known = surveys.get(root);
  if (known !== undefined) return known;
  const found: Survey = { channels: [], unlisted: [], isSmall: true };
  let [entries, bytes] = [0, 0];
  const pending = [root];
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) pending.push(path);
        else if (!entry.isFile() && !entry.isSymbolicLink()) found.channels.push(path);
        if (found.isSmall) bytes += lstatSync(path, { throwIfNoEntry: false })?.size ?? 0;
        found.isSmall &&= ++entries <= SMALL.entries && bytes <= SMALL.bytes;
      }
    } catch {
      found.unlisted.push(folder);
    }
  }
  surveys.set(root, found);
  return found;
}
