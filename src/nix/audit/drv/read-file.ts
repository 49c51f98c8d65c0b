import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { ProbeError } from "../../../support/errors.js";
import { grouped } from "../../../support/numbers.js";

export const SIZE_LIMIT = 32_000_000;

/** Undefined if there is no such file. */
export function readIfPresent(file: string): string | undefined {
  let descriptor: number | undefined;
  try {
    // Opening a FIFO would otherwise wait for a writer.
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new ProbeError(`${file} is not a regular file`);
    if (stats.size > SIZE_LIMIT) throw new ProbeError(`${file} is larger than ${grouped(SIZE_LIMIT)} bytes`);
    return readFileSync(descriptor, "utf8");
  } catch (error) {
    if (error instanceof ProbeError) throw error;
    const { code, errno = 0, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw new ProbeError(`cannot read ${file}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
