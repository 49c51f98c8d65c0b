import { accessSync, constants, copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf, ProbeError } from "../support/errors.js";
import { readStart } from "../support/read-start.js";
import { makeFolders } from "./folders.js";
import type { SeenCall } from "./read-call.js";

/** Called before the first run, so that a bad folder costs none. */
export function prepareSaving(folder: string): void {
  saving(folder, () => {
    makeFolders(folder, 0o700);
    accessSync(folder, constants.W_OK);
  });
}

/** Numbers go on from those in the folder. A copy keeps the spy's mode, which lets only the user read. */
export function saveEvents(folder: string, calls: readonly SeenCall[]): void {
  saving(folder, () => {
    const taken = readdirSync(folder).map((name) => Number(/^event-(\d{1,9})\./.exec(name)?.[1] ?? 0));
    let number = taken.reduce((a, b) => Math.max(a, b), 0);
    for (const { call, eventFile } of calls.filter(({ call }) => call.bytes > 0)) {
      const isJson = /^\s*\{/.test(String(readStart(eventFile, 100)));
      call.saved = join(folder, `event-${++number}.${isJson ? "json" : "txt"}`);
      copyFileSync(eventFile, call.saved, constants.COPYFILE_EXCL);
    }
  });
}

function saving(folder: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    throw new ProbeError(`cannot save events in ${folder}: ${messageOf(error)}`);
  }
}
