import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { execa } from "execa";
import { AUTHOR } from "../callers/git/hooks.js";
import { BRANCHES, HARMLESS_FILE } from "../events/catalog.js";
import { isOfGit } from "../model/action.js";
import type { Repository } from "../model/scenario.js";
import { messageOf, ProbeError } from "../support/errors.js";
import { findProgram, isFile } from "../support/files.js";
import { entriesUnder } from "../support/folders.js";
import { findTool, type Host } from "../support/host.js";
import { remembered } from "../support/maps.js";
import { searchPathOf } from "./trial.js";
import { type Files, Workspace } from "./workspace.js";

/** Enough for git to know a file again under another name. */
const EARLIER_TEXT = Array.from({ length: 40 }, (_, index) => `"note ${index}"\n`).join("");
const made = new Map<string, Promise<Files>>();

/** The files of its work tree and its `.git`, by path. None where there is no git, which a hook then lacks too. */
export function repositoryFiles(repository: Repository, isAllStaged: boolean, host: Host): Promise<Files> {
  // It runs outside the sandbox, so a PATH that a config sets has no say.
  const git = findProgram("git", searchPathOf({ host })) ?? findTool("git");
  if (git === undefined) return Promise.resolve({});
  const { state, mark, ...plain } = repository;
  return remembered(made, JSON.stringify([git, plain, isAllStaged]), () => make(git, plain, isAllStaged));
}

async function make(program: string, repository: Repository, isAllStaged: boolean): Promise<Files> {
  const { branch, file, added = "", staged = {}, message, change, isEditedSince } = repository;
  const before = change ? EARLIER_TEXT : "";
  const stray = [file ?? "", ...Object.keys(staged)].find(isOfGit);
  if (stray !== undefined) throw new ProbeError(`${stray} cannot be staged`);
  const workspace = new Workspace();
  const { project: cwd, home } = workspace;
  const date = "2026-01-01T12:00:00Z";
  const env = {
    ...{ HOME: home, GIT_CONFIG_NOSYSTEM: "1", GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
    // Its refs are read as files, and its commits stand beside the samples' ids.
    ...{ GIT_DEFAULT_REF_FORMAT: "files", GIT_DEFAULT_HASH: "sha1" },
  };
  const git = (...args: string[]): Promise<unknown> => execa(program, args, { cwd, env, extendEnv: false });
  const write = (text: string): void => {
    if (file !== undefined) workspace.seed(join(cwd, file), text);
  };
  try {
    await git("init", "--template=", `--initial-branch=${BRANCHES.main}`);
    appendFileSync(join(cwd, ".git/config"), `[user]\n\tname = ${AUTHOR.name}\n\temail = ${AUTHOR.email}\n`);
    const oldName = join(cwd, HARMLESS_FILE);
    if (change === "renamed") workspace.seed(oldName, before);
    else if (change || !isAllStaged) write(before);
    await git("add", "--all");
    await git("commit", "--allow-empty", "--message=docs: add the notes");
    // Hooks hold their branch against the remote's, under either name.
    const commit = readFileSync(join(cwd, ".git/refs/heads", BRANCHES.main));
    workspace.seedAll(join(cwd, ".git/refs/remotes/origin"), {
      [BRANCHES.main]: commit,
      master: commit,
      HEAD: `ref: refs/remotes/origin/${BRANCHES.main}\n`,
    });
    if (branch !== BRANCHES.main) await git("checkout", "-b", branch, "--");
    if (change === "renamed") rmSync(oldName);
    write(before + added);
    if (change === "deleted" && file) rmSync(join(cwd, file));
    workspace.seedAll(cwd, staged);
    await git("add", "--all", "--force");
    if (message !== undefined) await git("commit", "--allow-empty", `--message=${message}`);
    if (isEditedSince) write(before);
    else if (!isAllStaged && change !== "deleted") write(`\n${before}${added}`);
    const paths = [...entriesUnder(cwd)].map(([path]) => path).filter(isFile);
    return Object.fromEntries(paths.map((path) => [relative(cwd, path), readFileSync(path)]));
  } catch (error) {
    throw new ProbeError(`cannot make a scratch repository: ${messageOf(error)}`);
  } finally {
    workspace.remove();
  }
}
