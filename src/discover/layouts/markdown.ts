import { dirname, join } from "node:path";
import { entryOf } from "../../events/catalog.js";
import { isFolder, realPath } from "../../support/paths.js";
import type { Finder } from "../find/finder.js";
import { syntaxOf } from "../syntax/read.js";
import type { ConfigFile, Reader } from "./events.js";
import { hooksOfFile } from "./file.js";

const SKILL = /\/SKILL\.md$/i;

/** The hooks in the front matter of the skills and the like under `folder`. */
export function findInMarkdown(finder: Finder, folder: string, reader: Reader): void {
  for (const [name, { skillsOnly }] of Object.entries(reader.agent.configs.frontMatter ?? {}))
    findUnder(finder, join(folder, name), reader, !skillsOnly);
}

/** `anyName`: every Markdown file counts, and not only SKILL.md. */
export function findUnder(finder: Finder, folder: string, reader: Reader, anyName: boolean): void {
  // Links may lead in a circle.
  if (!isFolder(folder) || !finder.isNew("markdown", realPath(folder), reader.agent.name, reader.site))
    return;
  const paths = finder.list(folder, "warning");
  const skill = paths.find((path) => SKILL.test(path));
  for (const path of skill === undefined ? paths : [skill]) {
    if (isFolder(path)) {
      if (!path.endsWith("/node_modules")) findUnder(finder, path, reader, anyName);
    } else if (path === skill || (anyName && syntaxOf(path) === "markdown"))
      findInFrontMatter(finder, { ...reader, file: path });
  }
}

export function findInFrontMatter(finder: Finder, { file, agent, site }: ConfigFile): void {
  // Outside a plugin, a skill's own folder stands in for the plugin's.
  const pluginRoot = site.pluginRoot ?? (SKILL.test(file) ? dirname(file) : undefined);
  const folders = SKILL.test(file) ? [] : Object.entries(agent.configs.frontMatter ?? {});
  const { renames = {} } = folders.findLast(([name]) => file.includes(`/${name}/`))?.[1] ?? {};
  for (const hook of hooksOfFile(finder, { file, agent, site: { ...site, pluginRoot } }))
    finder.add({ ...hook, event: entryOf(renames, hook.event) ?? hook.event });
}
