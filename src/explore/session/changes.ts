// A hook that checks what is staged or pushed, with the other kinds of change that people make.

import type { PushKind } from "../../model/scenario.js";
import { stepsOf } from "../../model/trace.js";
import { readingLineOf } from "../../observe/places.js";
import { FILE_NOT_FOUND } from "../../support/shell.js";
import { isMarked, MARKED } from "../inputs.js";
import { hasEffect } from "../moves.js";
import type { Proof } from "../proof.js";
import { scenarioOf } from "../proof.js";
import { stepNaming } from "../surroundings.js";
import { inRepository, repositoryChanger } from "./checkouts.js";
import type { Harm, Situation, Wording } from "./situation.js";
import { breaks, opens, runsThat, shuts } from "./situation.js";

const EDITED = {
  when: "When the file has been changed again since it was staged",
  cause: "git commits the staged text, and the hook reads the working copy",
  fix: 'Check the staged text:\n  git show ":$file"',
};
const ADDED = {
  when: "When the file is new",
  cause: "git lists a new file as A",
  fix: "List the files with `--diff-filter=d`, which leaves out only deleted ones.",
};
const RENAMED = {
  when: "When the file is renamed in the same commit",
  cause: "git lists such a file as R, and under two names",
  fix: ADDED.fix,
};
const DELETED = {
  when: "When the commit deletes a file",
  cause: "git lists a deleted file with the others",
  fix: "Leave deleted files out with `--diff-filter=d`.",
};
const ZEROS = {
  cause: "git gives zeros for the commit that one side does not have",
  fix: "Skip a line whose local id is zeros. Where the remote id is zeros, list the commits with:\n  git rev-list $local_id --not --remotes",
};
const KNOWN = {
  when: "When the remote has the branch already",
  cause: "git gives the remote's commit as the fourth word of the line",
  fix: "List the new commits with:\n  git rev-list $remote_id..$local_id",
};
const SEVERAL = {
  when: "When two branches are pushed at once",
  cause: "git writes a line for each",
  fix: "Read every line, and refuse if any of them fails.",
};

/** A program misses the file, and the hook refuses for that. */
const missesFile: Harm = async (control, trial, proof) =>
  (FILE_NOT_FOUND.test(trial.stdout.text + trial.stderr.text) || trial.stderr.text.includes("fatal: ")) &&
  (await shuts(control, trial, proof))
    ? "it misses that file, and refuses the commit"
    : undefined;

export async function otherChanges(proof: Proof): Promise<Situation[]> {
  const ofStaged = await runsThat(
    proof,
    ({ event, trace }) =>
      event.repository?.message === undefined &&
      isMarked(event.repository?.file) &&
      stepNaming(trace, /^--(?:cached|staged)$/),
  );
  const staged = ofStaged.flatMap(({ run, at }): Situation[] => {
    const changed = repositoryChanger(proof, run, at);
    if (!run.holds)
      return proof.settings.handling.getsFileList
        ? []
        : [{ ...changed(DELETED, { change: "deleted" }), warnings: [breaks, missesFile] }];
    if (run.event.repository?.change)
      return run.event.rule?.input === "added"
        ? [{ ...changed(ADDED, { change: undefined }), warnings: [opens] }]
        : [];
    if (run.event.rule?.input !== "added" && !(run.event.garbled === "text" && hasEffect(run))) return [];
    return [
      {
        ...changed(EDITED, { isEditedSince: true }),
        at: stepsOf(run.trace, "touched").at(-1)?.at ?? at,
        warnings: [opens],
      },
      {
        ...changed(RENAMED, { change: "renamed" }),
        control: inRepository(proof, run, { change: "modified" }),
        warnings: [opens],
      },
    ];
  });
  return [...staged, ...(await otherPushes(proof))];
}

async function otherPushes(proof: Proof): Promise<Situation[]> {
  const { settings } = proof;
  if (!settings.caller.eventsFor({ push: MARKED.ref }).includes(settings.event)) return [];
  const picked = await runsThat(
    proof,
    // A branch that the hook looks for may be one that must not be deleted.
    ({ trace, holds, event }) =>
      (holds || (event.rule?.input !== "push" && !event.pushKind)) &&
      (stepNaming(trace, /[\da-f]{40}/) ??
        stepsOf(trace, "compared").find(({ subject }) => /refs\/|myref/.test(subject ?? ""))),
  );
  return picked.flatMap(({ run, at }): Situation[] => {
    const reader = readingLineOf(run.trace, proof.scripts);
    const pushed = (pushKind: PushKind | undefined, wording: Wording, harm: Harm): Situation => ({
      ...{ ...wording, run, at: (wording === SEVERAL && reader) || at, warnings: [harm] },
      varied: scenarioOf(settings, { ...run.event, pushKind }),
    });
    if (!run.holds)
      return [
        pushed("deleted", { ...ZEROS, when: "When a branch is deleted on the remote" }, breaks),
        pushed("tag", { ...ZEROS, when: "When a tag is pushed" }, breaks),
      ];
    // A rule against rewriting a branch has nothing against a new one.
    const isOfCommits = run.event.rule !== undefined && run.event.rule.input !== "push";
    if (run.event.pushKind)
      return isOfCommits && run.event.pushKind !== "deleted" ? [pushed(undefined, KNOWN, opens)] : [];
    return [
      ...(isOfCommits
        ? [pushed("new", { ...ZEROS, when: "When the branch is new to the remote" }, opens)]
        : []),
      ...(["first", "last"] as const).map((kind) => pushed(kind, SEVERAL, opens)),
    ];
  });
}
