import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { isGitHookName } from "../../callers/git/hooks.js";
import type { FoundHook, Site } from "../../model/discovery.js";
import { isFolder, realPath, shown } from "../../support/paths.js";
import { shellQuote } from "../../support/shell-quote.js";
import { type Finder, LEADS_OUTSIDE } from "../find/finder.js";
import { readText } from "../syntax/read.js";
import { whyUnplayable } from "./git-commands.js";
import { localHooksPath, userHooksPath } from "./git-config.js";

/** Adds the hooks of the repository whose work tree, or whose bare folder, is `root`. */
export function findInRepository(finder: Finder, root: string, site: Site, bare = false): void {
  if (!finder.wants("git")) return;
  const repository = bare ? { folder: root, finder } : locate(finder, root);
  if (repository === undefined) return;
  const configured = localHooksPath(repository.finder, join(repository.folder, "config"));
  // The user's own absolute hooksPath is for --user. Its hooks usually go on to run those in .git/hooks.
  const inherited = configured === undefined ? userHooksPath(finder.host) : undefined;
  const hooksPath = configured ?? (inherited === undefined || isAbsolute(inherited) ? undefined : inherited);
  const folder = hooksPath === undefined ? join(repository.folder, "hooks") : resolve(root, hooksPath);
  findInHooksFolder(repository.finder, folder, site);
}

export function findInHooksFolder(finder: Finder, folder: string, site: Site): void {
  for (const file of finder.list(folder)) {
    if (isGitHookName(basename(file)) && !isFolder(file)) addGitHook(finder, file, site);
  }
}

export function addGitHook(finder: Finder, file: string, site: Site): void {
  const event = basename(file);
  if (!finder.isNew("git", realPath(dirname(file)), event)) return;
  const origin = { file: shown(file), line: 1 };
  const command = shellQuote(origin.file);
  const hook: FoundHook = { command, argv: [file], caller: "git", event, origin, ...site };
  hook.skipped = whyUnplayable(event);
  if (hook.skipped === undefined && !finder.holds(file)) hook.refused = `it ${LEADS_OUTSIDE}`;
  finder.add(hook);
}

/** The folder with a work tree's config and hooks. In a submodule or a linked work tree, `.git` names it. */
function locate(finder: Finder, root: string): { folder: string; finder: Finder } | undefined {
  const dotGit = join(root, ".git");
  if (isFolder(dotGit)) return { folder: dotGit, finder };
  const named = /^gitdir: ([^\0\r\n]+)/.exec(finder.open(dotGit, readText) ?? "")?.[1];
  if (named === undefined) return undefined;
  const own = realPath(resolve(root, named));
  const isLinked = basename(dirname(own)) === "worktrees";
  const folder = isLinked ? dirname(dirname(own)) : own;
  if (finder.holds(folder)) return { folder, finder };
  // Nothing in the scanned folder can make a repository outside it point back.
  const back =
    isLinked && !finder.holds(own) ? finder.aside([own]).open(join(own, "gitdir"), readText) : undefined;
  if (back !== undefined && realPath(resolve(own, back.trimEnd())) === realPath(dotGit)) {
    return { folder, finder: finder.within([folder, realPath(root)]) };
  }
  finder.report("warning", dotGit, 1, `its git hooks are not read: it ${LEADS_OUTSIDE}`);
  return undefined;
}
