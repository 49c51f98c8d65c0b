import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import type { SpyCall, StreamKind } from "./types.js";

export interface SeenCall {
  call: SpyCall;
  eventFile: string;
  /** Nobody took what it printed. */
  printStalled: boolean;
}

/** What the notes of one call say. */
export function readCall(folder: string): SeenCall {
  const noted = (name: string): boolean => existsSync(join(folder, name));
  const [stdin, stdout, stderr, cwd = "", ...args] = readFileSync(join(folder, "start"), "utf8")
    .split("\0")
    .slice(0, -1);
  const eventFile = join(folder, "event");
  const bytes = statSync(eventFile).size;
  // A caller with a timeout of its own ends the spy before the spy gives up.
  const waitedInVain = noted("read.stalled") || noted("read.waited");
  return {
    call: {
      stdin: stdin as StreamKind,
      stdout: stdout as StreamKind,
      stderr: stderr as StreamKind,
      cwd,
      args,
      bytes,
      eof: noted("eof") || (waitedInVain ? false : null),
      finalNewline: endOf(eventFile, 1) === "\n",
    },
    eventFile,
    printStalled: noted("print.stalled") || (noted("print.waited") && !noted("print.over")),
  };
}

export function endOf(file: string, bytes: number): string {
  const size = statSync(file).size;
  const buffer = Buffer.alloc(Math.min(size, bytes));
  const descriptor = openSync(file, "r");
  try {
    return buffer.toString("utf8", 0, readSync(descriptor, buffer, 0, buffer.length, size - buffer.length));
  } finally {
    closeSync(descriptor);
  }
}
