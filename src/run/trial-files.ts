import { dirname, join } from "node:path";
import { BRANCHES, sampleText } from "../events/catalog.js";
import { asksForTop } from "../hook/scripts.js";
import type { ScenarioEvent, Words } from "../model/scenario.js";
import { isExecutableFile } from "../support/find-program.js";
import { exists } from "../support/paths.js";
import { readStart } from "../support/read-start.js";
import type { Files } from "./laid-project.js";
import { hasOwnRepository } from "./laid-project.js";
import type { Setup } from "./setup.js";

// The files that one trial finds in its project, beyond the project's own.

const COPY_LIMIT = 16_000_000;

export async function filesFor({ words, files }: ScenarioEvent, setup: Setup): Promise<Files | undefined> {
  const { target } = setup;
  // An export of a repository is none, and its hooks are written for a clone.
  const lacksRepository =
    target.project !== undefined && asksForTop(target) && !isInRepository(target.project);
  const own = lacksRepository ? { branch: BRANCHES.topic, ...words } : words;
  const all = { ...(own && (await guessedFiles(own, setup))), ...files };
  return Object.keys(all).length === 0 ? undefined : all;
}

function isInRepository(folder: string): boolean {
  return exists(join(folder, ".git")) || (folder !== "/" && isInRepository(dirname(folder)));
}

/** One that the project has already stays as it is: it may be the hook's own list of rules. */
async function guessedFiles(
  { file, branch, changed = [], furniture = [] }: Words,
  setup: Setup,
): Promise<Files> {
  const { project } = setup.target;
  const isNew = (path: string): boolean => project === undefined || !exists(join(project, path));
  // Its code loads only when it is needed.
  const repository =
    branch &&
    (await (
      await import("../run/repository.js")
    ).repositoryFiles({ branch, changed: changed.filter(isNew) }, setup.host));
  const real = file !== undefined && project !== undefined ? join(project, file) : "";
  // With no sandbox, the hook must work on a copy of it.
  const copy = !setup.isolate && !isExecutableFile(real) ? readStart(real, COPY_LIMIT) : undefined;
  const text = file !== undefined && isNew(file) ? sampleText(file) : copy;
  const furnished = Object.fromEntries(furniture.map((path) => [path, sampleText(path)]));
  const files = {
    ...furnished,
    ...(file !== undefined && text !== undefined && { [file]: text }),
    ...repository,
  };
  if (!hasOwnRepository(files)) return files;
  // The project's own files are no changes in this repository.
  const known = [...changed, ...(file === undefined ? [] : [file])].filter(
    (path) => isNew(path) || path === file,
  );
  const exceptions = known.map((path) => `!/${path.replace(/[^\w/]/g, "\\$&")}\n`);
  return { ...files, ".git/info/exclude": `*\n!*/\n${exceptions.join("")}` };
}
