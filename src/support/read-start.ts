import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";

/** The first bytes of a regular file, or undefined for anything else: a FIFO would never answer. */
export function readStart(path: string, limit: number): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return undefined;
    const start = Buffer.alloc(Math.min(limit, stats.size));
    return start.subarray(0, readSync(descriptor, start));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
