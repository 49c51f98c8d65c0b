// The files of a scratch repository, rearranged as git has them in its other states.

import { join, relative } from "node:path";
import type { Place } from "../events/catalog.js";
import { BRANCHES } from "../events/catalog.js";
import type { Repository } from "../model/scenario.js";
import type { Setup } from "./trial.js";
import type { Files } from "./workspace.js";

const MAIN_GIT_FOLDER = ".main.git";
const OF_WORKTREE = "worktrees/tidy-notes";
/** From the project's folder, where that is a linked worktree. */
export const WORKTREE_GIT_FOLDER = `${MAIN_GIT_FOLDER}/${OF_WORKTREE}`;
/** What each worktree has of its own, by gitrepository-layout(5). */
const PER_WORKTREE = /^(?:[A-Z_]+|index(?:\.lock)?|rebase-\w+|sequencer)(?:\/|$)/;

/** One of these being there says what git is in the middle of. */
export const isMarkOfGit = (name: string): boolean =>
  PER_WORKTREE.test(name) && !/^(?:HEAD|index)$/.test(name);

/** The commit that these files' repository is at, and the one that its remote has. */
export function commitsIn(files: Files | undefined): Pick<Place, "commit" | "pushed"> {
  const textOf = (path: string): string | undefined =>
    [".git", WORKTREE_GIT_FOLDER, MAIN_GIT_FOLDER]
      .map((folder) => files?.[`${folder}/${path}`]?.toString().trim())
      .find(Boolean);
  const head = textOf("HEAD");
  return {
    commit: head?.startsWith("ref: ") ? textOf(head.slice(5)) : head,
    pushed: textOf(`refs/remotes/origin/${BRANCHES.main}`),
  };
}

export function inState(plain: Files, { state, mark }: Partial<Repository>, setup: Setup): Files {
  if (state === undefined && mark === undefined) return plain;
  const commit = `${commitsIn(plain).commit}\n`;
  const files: Files = { ...plain, ...(mark && { [`.git/${mark}`]: commit }) };
  const entries = Object.entries(files);
  // With no sandbox, this path must not lead a hook from its copy to the real project.
  const project = (setup.isolate && setup.target.project) || "/nonexistent";
  const linked = (gitFolder: string, folder: string): Files => ({
    [join(folder, ".git")]: `gitdir: ${relative(folder, gitFolder)}\n`,
    [`${gitFolder}/commondir`]: "../..\n",
    [`${gitFolder}/gitdir`]: `${join(project, folder, ".git")}\n`,
  });
  if (state === "detached") return { ...files, ".git/HEAD": commit };
  if (state === "unborn")
    return {
      ...Object.fromEntries(entries.filter(([path]) => !/^\.git\/(?:refs|logs)\//.test(path))),
      ".git/refs/heads/": "",
    };
  if (state === "worktree") {
    const moved = (path: string): string =>
      path.replace(
        /^\.git\/(.*)/s,
        (_, name) => `${PER_WORKTREE.test(name) ? WORKTREE_GIT_FOLDER : MAIN_GIT_FOLDER}/${name}`,
      );
    return {
      ...Object.fromEntries(entries.map(([path, text]) => [moved(path), text])),
      ...linked(WORKTREE_GIT_FOLDER, "."),
      [`${MAIN_GIT_FOLDER}/HEAD`]: "ref: refs/heads/master\n",
    };
  }
  const folder = setup.caller.worktreeFolder;
  if (state !== "nested" || folder === undefined) return files;
  return {
    ...files,
    ...linked(`.git/${OF_WORKTREE}`, folder),
    [`.git/${OF_WORKTREE}/HEAD`]: `ref: refs/heads/${BRANCHES.topic}\n`,
    [`.git/refs/heads/${BRANCHES.topic}`]: commit,
  };
}
