import { basename, dirname } from "node:path";
import { isExecutableFile, isFile } from "../support/find-program.js";
import { readStart } from "../support/read-start.js";
import { shellQuote } from "../support/shell-quote.js";

export const HUSKY = ".husky";
/** Before version 9, git started husky's files itself, and each sourced this one. */
export const HUSKY_HELPER = "_/husky.sh";

export const isHuskyFile = (file: string): boolean => basename(dirname(file)) === HUSKY && isFile(file);

/** The command line with which husky starts a file, whatever its #! line says. None where git starts it itself. */
export function huskyLineOf(file: string, mayRead = true): string | undefined {
  const isOld = mayRead && isExecutableFile(file) && String(readStart(file, 2000)).includes(HUSKY_HELPER);
  return basename(dirname(file)) !== HUSKY || isOld
    ? undefined
    : `PATH="node_modules/.bin:$PATH" sh -e ${shellQuote(file)} "$@"`;
}
