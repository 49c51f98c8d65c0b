// A hook that asks git, in git's other kinds of checkout.

import { NOWHERE } from "../../events/catalog.js";
import { isOfGit } from "../../model/action.js";
import { isOddAction, type Repository, type Scenario } from "../../model/scenario.js";
import type { Location } from "../../model/trace.js";
import { stepsOf } from "../../model/trace.js";
import { isMarkOfGit } from "../../run/repository-states.js";
import { nodeTexts } from "../../source/script.js";
import { MARKED } from "../inputs.js";
import type { Run } from "../moves.js";
import { hasEffect } from "../moves.js";
import type { Proof } from "../proof.js";
import { scenarioOf } from "../proof.js";
import { stepNaming, useOfGit } from "../surroundings.js";
import type { Harm, Situation, Wording } from "./situation.js";
import { breaks, opens, runsThat, shuts } from "./situation.js";

const WORKTREE = {
  when: "In a linked worktree",
  cause: "People and agents work in worktrees, where .git is a file",
  fix: "Ask git where things are, and do not look under .git:\n  git rev-parse --git-path NAME",
};
const NESTED = {
  when: "When the agent has gone to a worktree on another branch",
  cause: "The project's variable goes on naming the main checkout",
  fix: "Ask git in the folder that the event gives as its cwd.",
};
const UNBORN = {
  when: "In a repository that has no commit yet",
  cause: "Before the first commit there is no HEAD",
  fix: "Test `git rev-parse --verify -q HEAD` before you ask for commits. `git diff --cached` needs none.",
};
const DETACHED = {
  when: "On a detached HEAD",
  cause: "During a rebase or a bisect, no branch is checked out",
  fix: "Use `git branch --show-current`, and allow for its empty answer.",
};

export const inRepository = ({ settings }: Proof, { event }: Run, change: Partial<Repository>): Scenario =>
  scenarioOf(settings, { ...event, repository: { ...(event.repository as Repository), ...change } });

/** For one run: the situation in which its repository is changed in some way. */
export const repositoryChanger =
  (proof: Proof, run: Run, at: Location) =>
  (wording: Wording, change: Partial<Repository>): Situation => ({
    ...wording,
    run,
    at,
    varied: inRepository(proof, run, change),
  });

const judgesMainCheckout: Harm = async (...trials) =>
  (await shuts(...trials)) && "it still refuses, for the branch of the main checkout";

export async function otherCheckouts(proof: Proof): Promise<Situation[]> {
  const { settings, scripts } = proof;
  const { caller, event } = settings;
  if (caller.variables(NOWHERE, event).GIT_DIR !== undefined) return [];
  const isInGitFolder = scripts.some(({ path }) => path && isOfGit(path));
  // One that knows of worktrees may mean to decide otherwise there.
  const isAware = nodeTexts(scripts, "string").some((text) => /worktree|git-common-dir/i.test(text));
  const picked = await runsThat(
    proof,
    ({ event, trace }) => event.repository && !isOddAction(event) && useOfGit(trace),
  );
  return picked.flatMap(({ run, at }): Situation[] => {
    const { rule, action, repository } = run.event;
    const under = stepNaming(run.trace, /\/\.git(?:\/|$)/)?.at ?? at;
    const state = repositoryChanger(proof, run, at);
    const marks = stepsOf(run.trace, "touched").flatMap(({ path, isAbsent, isFolder }) => {
      const [, name = ""] = path.split("/.git/");
      return isAbsent && isMarkOfGit(name) ? (isFolder ? `${name}/head-name` : name) : [];
    });
    const inWorktree = [undefined, ...marks.slice(0, 1)].map(
      (mark): Situation => ({
        ...state(WORKTREE, { state: "worktree", mark }),
        ...(mark && {
          when: `${WORKTREE.when} that has a ${mark}`,
          control: inRepository(proof, run, { mark }),
        }),
        ...{ at: under, errors: isAware ? [] : [opens], warnings: isAware ? [breaks] : [breaks, shuts] },
      }),
    );
    const isOfText = rule?.input === "added" || rule?.input === "file";
    const isOfBranch =
      run.holds && rule?.input === "branch" && hasEffect(run) && action?.command !== undefined;
    return [
      ...(isInGitFolder ? [] : inWorktree),
      ...(isOfBranch && caller.worktreeFolder && !isAware
        ? [
            {
              ...state(NESTED, { state: "nested" }),
              control: inRepository(proof, run, { state: "nested", branch: MARKED.branch }),
              warnings: [judgesMainCheckout],
              isRare: true,
            },
          ]
        : []),
      ...(repository?.message === undefined && (isOfText || !run.holds) && !event.startsWith("post-")
        ? [{ ...state(UNBORN, { state: "unborn" }), warnings: [breaks, opens] }]
        : []),
      ...(run.holds ? [] : [{ ...state(DETACHED, { state: "detached" }), warnings: [breaks] }]),
    ];
  });
}
