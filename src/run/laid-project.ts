import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "../support/errors.js";
import type { Workspace } from "./workspace.js";

/** A stand-in for a project with these files laid in it. All else in it is a link, so the real one is not written to. */
export function layProject(
  project: string,
  files: Readonly<Record<string, string>>,
  workspace: Workspace,
): string {
  const root = join(workspace.root, "laid", basename(project) || "project");
  const paths = Object.keys(files).map((path) => join(path));
  for (const [path, text] of Object.entries(files)) workspace.seed(join(root, path), text);
  const foldersAbove = (path: string): string[] =>
    path === "." ? [] : [dirname(path), ...foldersAbove(dirname(path))];
  for (const folder of new Set(paths.flatMap(foldersAbove))) {
    for (const name of attempt(() => readdirSync(join(project, folder))) ?? [])
      workspace.link(join(root, folder, name), join(project, folder, name));
  }
  return root;
}
