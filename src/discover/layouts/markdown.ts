import { dirname, join } from "node:path";
import type { Site } from "../../model/discovery.js";
import { isFolder, realPath } from "../../support/paths.js";
import type { Finder } from "../find/finder.js";
import { syntaxOf } from "../syntax/read.js";
import { hooksOfFile } from "./file.js";

const SKILL = /\/SKILL\.md$/i;

/** The hooks in the front matter of Claude Code's skills, commands and agents under `folder`. */
export function findInMarkdown(finder: Finder, folder: string, site: Site): void {
  for (const name of ["skills", "commands", "agents"])
    findUnder(finder, join(folder, name), site, name !== "skills");
}

/** `anyName`: every Markdown file counts, and not only SKILL.md. */
export function findUnder(finder: Finder, folder: string, site: Site, anyName: boolean): void {
  // Links may lead in a circle.
  if (!isFolder(folder) || !finder.isNew("markdown", realPath(folder), site)) return;
  const paths = finder.list(folder, "warning");
  const skill = paths.find((path) => SKILL.test(path));
  for (const path of skill === undefined ? paths : [skill]) {
    if (isFolder(path)) {
      if (!path.endsWith("/node_modules")) findUnder(finder, path, site, anyName);
    } else if (path === skill || (anyName && syntaxOf(path) === "markdown"))
      findInFrontMatter(finder, path, site);
  }
}

export function findInFrontMatter(finder: Finder, file: string, site: Site): void {
  // Outside a plugin, a skill's own folder stands in for the plugin's.
  const pluginRoot = site.pluginRoot ?? (SKILL.test(file) ? dirname(file) : undefined);
  const isAgent = /\/agents\//.test(file) && !SKILL.test(file);
  for (const hook of hooksOfFile(finder, { file, caller: "claude", site: { ...site, pluginRoot } })) {
    finder.add(isAgent && hook.event === "Stop" ? { ...hook, event: "SubagentStop" } : hook);
  }
}
