import { basename, dirname, join } from "node:path";
import { nameList } from "../events/catalog.js";
import { isExecutableFile, isFile, readStart, shown } from "../support/files.js";
import { shellQuote } from "../support/shell.js";

export const HUSKY = ".husky";
/** Before version 9, git started husky's files itself, and each sourced this one. */
export const HUSKY_HELPER = "_/husky.sh";
/** The only ones for which husky 9 makes a stub. */
const HUSKY_HOOKS = nameList(`
  pre-commit pre-merge-commit prepare-commit-msg commit-msg post-commit applypatch-msg pre-applypatch
  post-applypatch pre-rebase post-rewrite post-checkout post-merge pre-push pre-auto-gc`);

export const isHuskyFile = (file: string): boolean => basename(dirname(file)) === HUSKY && isFile(file);

/** The folder that husky makes for git to look in. It lies among the user's hooks, wherever those are. */
export const isHuskyStubs = (folder: string): boolean =>
  basename(folder) === "_" &&
  (basename(dirname(folder)) === HUSKY || isFile(join(dirname(folder), HUSKY_HELPER)));

/**
 * The command line with which husky starts a file, whatever its #! line says. None where git starts it itself.
 * `hooksPath` is the folder in which git looks, where that is known.
 */
export function huskyLineOf(file: string, mayRead = true, hooksPath?: string): string | undefined {
  const isOld = mayRead && isExecutableFile(file) && String(readStart(file, 2000)).includes(HUSKY_HELPER);
  const isByHusky =
    hooksPath === undefined ? basename(dirname(file)) === HUSKY && !isOld : isHuskyStubs(hooksPath);
  return isByHusky ? `PATH="node_modules/.bin:$PATH" sh -e ${shellQuote(file)} "$@"` : undefined;
}

/** Why no stub of husky's leads git to this file, as a clause. */
export function whyHuskySkips(file: string, hooksPath?: string): string | undefined {
  const name = basename(file);
  const stub = join(dirname(file), "_", name);
  if (isFile(stub)) return undefined;
  if (!HUSKY_HOOKS.includes(name)) return `husky does not run ${name}`;
  return hooksPath && `git looks for ${shown(stub)}, which is missing until \`npx husky\` makes it`;
}
