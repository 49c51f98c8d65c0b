// The files that one trial finds in its project, beyond the project's own.

import { dirname, join } from "node:path";
import { BRANCHES, HARMLESS_FILE, WORDS } from "../events/catalog.js";
import { HUSKY, HUSKY_HELPER } from "../hook/husky.js";
import { readSources } from "../hook/sources.js";
import { asksForTop } from "../hook/target.js";
import { fileOfAction, isInProject, refOf } from "../model/action.js";
import type { Repository, ScenarioEvent } from "../model/scenario.js";
import { nodeTexts } from "../source/script.js";
import { exists, isExecutableFile, readStart } from "../support/files.js";
import { inState } from "./repository-states.js";
import { isProjectFile, standInScript } from "./search-path.js";
import { realVariables, type Setup } from "./trial.js";
import { type Files, hasOwnRepository } from "./workspace.js";

const COPY_LIMIT = 16_000_000;

export async function filesFor(event: ScenarioEvent, setup: Setup): Promise<Files | undefined> {
  const { target, caller } = setup;
  const isCommit = caller.worksOnStage?.(setup.event) === true;
  // husky's install makes this file, which a fresh clone lacks.
  const helper = join(HUSKY, HUSKY_HELPER);
  const lacksHelper =
    isCommit &&
    !exists(join(target.base, helper)) &&
    readSources(target, realVariables(setup)).some(({ text }) => text.includes(HUSKY_HELPER));
  const all = {
    ...(isCommit && caller.projectFiles),
    ...(lacksHelper && { [helper]: "" }),
    ...(await ofRepository(event, setup)),
    ...ofGuess(event, setup),
    ...Object.fromEntries(Object.entries(event.files ?? {}).filter(([path]) => isLaidInProject(path))),
    ...Object.fromEntries(
      (event.standIns ?? []).filter(isProjectFile).map((one) => [one.program, standInScript(one, setup)]),
    ),
  };
  return Object.keys(all).length === 0 ? undefined : inState(all, event.repository ?? {}, setup);
}

export const isLaidInProject = (path: string): boolean => !/^(?:~|\/tmp)\//.test(path);

/** The path in the project that a guessed action is about. */
export function guessedFileOf({ guessed, action }: ScenarioEvent): string | undefined {
  const path = guessed ? fileOfAction(action) : undefined;
  return path !== undefined && isInProject(path) && !/(?:^|\/)\.(?:git|\.)(?:\/|$)/.test(path)
    ? path
    : undefined;
}

function isInRepository(folder: string): boolean {
  return exists(join(folder, ".git")) || (folder !== "/" && isInRepository(dirname(folder)));
}

function usualRepository(
  { given, action: { staged, push } = {}, isApart }: ScenarioEvent,
  setup: Setup,
): Repository | undefined {
  const { target, caller, event, mayGuess } = setup;
  if (staged !== undefined) return { branch: BRANCHES.topic, staged };
  if (push !== undefined) {
    const branch = /^refs\/heads\/([^:]+)/.exec(refOf(push))?.[1] ?? BRANCHES.topic;
    return { branch, file: HARMLESS_FILE, added: WORDS.content, message: "docs: tidy the notes" };
  }
  const message = caller.worksOnStage?.(event) ? undefined : "docs: tidy the notes";
  if (setup.handling.picking) return { branch: BRANCHES.topic, ...setup.handling.picking.sample, message };
  if (caller.worksOnStage?.(event))
    return { branch: BRANCHES.topic, file: HARMLESS_FILE, added: WORDS.content };
  // An export of a repository is none, and its hooks are written for a clone.
  const lacksRepository =
    target.project !== undefined && asksForTop(target) && !isInRepository(target.project);
  // The commits that git's list names must exist, and those of a user's own list are the project's.
  const asksGit = (): boolean =>
    nodeTexts(readSources(target, realVariables(setup)), "call", "string").some((text) =>
      /^git\b/.test(text),
    );
  return lacksRepository || (isApart && asksGit()) || (caller.sendsLines && mayGuess && given === undefined)
    ? { branch: BRANCHES.topic }
    : undefined;
}

async function ofRepository(event: ScenarioEvent, setup: Setup): Promise<Files> {
  const repository = event.repository ?? usualRepository(event, setup);
  if (repository === undefined) return {};
  // Its code loads only when it is needed.
  const { repositoryFiles } = await import("../run/repository.js");
  const seen = setup.handling.seesOnlyStaged ? { ...repository, isEditedSince: undefined } : repository;
  const files = await repositoryFiles(seen, setup.caller.sendsLines === true, setup.host);
  if (!hasOwnRepository(files)) return files;
  // The project's own files are no changes in this repository.
  // git would refuse to add one that it ignores.
  const added = readSources(setup.target, realVariables(setup)).flatMap(({ text }) =>
    (text.match(/(?<=\bgit\W+add\b)[^;&|\n]*/g) ?? []).flatMap((line) => line.match(/\w[\w./-]*/g) ?? []),
  );
  const exceptions = [
    repository.file,
    guessedFileOf(event),
    ...Object.keys(repository.staged ?? {}),
    ...added,
  ].flatMap((path) => (path ? `!/${path.replace(/[^\w/]/g, "\\$&")}\n` : []));
  // One that the project has already stays as it is: it may be a part of the hook.
  const { project } = setup.target;
  const laid = Object.entries(files).filter(
    ([path]) => path !== repository.file || !project || !exists(join(project, path)),
  );
  return { ...Object.fromEntries(laid), ".git/info/exclude": `*\n!*/\n${exceptions.join("")}` };
}

/** A file that the project has already stays as it is: it may be the hook's own list of rules. */
function ofGuess(event: ScenarioEvent, { target: { project }, isolate }: Setup): Files {
  const file = guessedFileOf(event);
  if (file === undefined) return {};
  const real = join(project ?? "", file);
  if (project === undefined || !exists(real))
    return { [file]: event.action?.content ?? event.action?.new ?? WORDS.content };
  // With no sandbox, the hook must work on a copy of it.
  const copy = !isolate && !isExecutableFile(real) ? readStart(real, COPY_LIMIT) : undefined;
  return copy === undefined ? {} : { [file]: copy };
}
