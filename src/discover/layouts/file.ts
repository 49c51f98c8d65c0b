import { dirname } from "node:path";
import { callerNamed } from "../../callers/index.js";
import type { FoundHook } from "../../model/discovery.js";
import { realPath, shown } from "../../support/paths.js";
import { shellLine } from "../../support/shell-quote.js";
import type { Finder } from "../find/finder.js";
import { type Document, field, fieldsOf, isObject, itemsOf, type Node, textOf } from "../syntax/node.js";
import { syntaxOf } from "../syntax/read.js";
import { DIALECTS } from "./dialects.js";
import { type ConfigFile, hookOf, hooksOfEvents } from "./events.js";
import { reportMisspelt } from "./misspelt.js";
import { settingsVariables } from "./variables.js";

/** Adds the hooks of one config file, if it is there. */
export function findInFile(finder: Finder, source: ConfigFile): void {
  for (const hook of hooksOfFile(finder, source)) finder.add(hook);
}

export function hooksOfFile(finder: Finder, source: ConfigFile): FoundHook[] {
  const { file, caller, site } = source;
  const isNew = finder.wants(caller) && finder.isNew(realPath(file), caller, site.project, site.pluginRoot);
  const document = isNew ? finder.read(file) : undefined;
  if (document === undefined) return [];
  const { root } = document;
  if (!isObject(root)) {
    finder.report("error", file, root.line, "it is not an object, as a config must be");
    return [];
  }
  const hooks = READERS[caller](finder, source, root);
  if (hooks.length > 0 || document.repeats.length > 0) warnOfRefusal(finder, source, document);
  return hooks.sort((a, b) => a.origin.line - b.origin.line);
}

type Reader = (finder: Finder, source: ConfigFile, root: Node) => FoundHook[];

const READERS: Readonly<Record<ConfigFile["caller"], Reader>> = {
  claude: (finder, given, root) => {
    const source = { ...given, env: settingsVariables(finder, given, root) };
    reportMisspelt(finder, source.file, root, "statusLine");
    const statusLine = field(root, "statusLine");
    const status = statusLine === undefined ? undefined : hookOf(finder, source, "statusLine", statusLine);
    return [...underHooks(finder, source, root), ...(status === undefined ? [] : [status])];
  },
  codex: (finder, source, root) => {
    const hooks = underHooks(finder, source, root);
    if (syntaxOf(source.file) === "toml") return [...hooks, ...notifier(source, field(root, "notify"))];
    const stray = [...fieldsOf(root)].find(([key]) => key !== "hooks" && key !== "description");
    if (stray !== undefined && hooks.length > 0 && fieldsOf(root).has("hooks")) {
      finder.report("warning", source.file, stray[1].line, `Codex refuses a file with the key "${stray[0]}"`);
    }
    return hooks;
  },
  gemini: (finder, source, root) => {
    const disabled = ["hooks", "hooksConfig"].flatMap((key) => itemsOf(field(field(root, key), "disabled")));
    return underHooks(finder, { ...source, disabled: disabled.map(textOf) }, root);
  },
  cursor: underHooks,
  copilot: underHooks,
  agy: (finder, source, root) =>
    [...fieldsOf(root).values()].filter(isObject).flatMap((events) => {
      const hooks = hooksOfEvents(
        finder,
        { ...source, site: { ...source.site, cwd: dirname(source.file) } },
        events,
      );
      const isOff = field(events, "enabled")?.value === false;
      return isOff ? hooks.map((hook) => ({ ...hook, skipped: "it is switched off" })) : hooks;
    }),
};

function underHooks(finder: Finder, source: ConfigFile, root: Node): FoundHook[] {
  reportMisspelt(finder, source.file, root);
  const events = field(root, "hooks");
  if (events !== undefined) return hooksOfEvents(finder, source, events);
  const { events: known, title } = callerNamed(source.caller);
  const strays = new Map(
    [...fieldsOf(root)].filter(([key, { value }]) => known.includes(key) && Array.isArray(value)),
  );
  const [first] = strays.values();
  if (first === undefined) return [];
  finder.report("warning", source.file, first.line, `${title} looks for events only under "hooks"`);
  return hooksOfEvents(finder, source, { line: first.line, value: strays });
}

function notifier({ file, site }: ConfigFile, node: Node | undefined): FoundHook[] {
  const words = itemsOf(node).flatMap((word) => textOf(word) ?? []);
  if (node === undefined || words.length === 0) return [];
  const origin = { file: shown(file), line: node.line };
  const skipped = "it gets its event as an argument, and has no stdin";
  return [{ command: shellLine(words), caller: "codex", event: "notify", origin, ...site, skipped }];
}

export function warnOfRefusal(finder: Finder, { file, caller }: ConfigFile, document: Document): void {
  const refuses = syntaxOf(file) === "toml" ? [] : (DIALECTS[caller].refuses ?? []);
  for (const [liberty, line] of document.liberties) {
    const message = `${callerNamed(caller).title} refuses a file with ${liberty}, and runs none of its hooks`;
    if (refuses.includes(liberty)) finder.report("warning", file, line, message);
  }
  for (const { path, line } of document.repeats) {
    const message = `"${path.at(-1)}" is given twice, so what it first held is lost`;
    if (path[0] === "hooks" || caller === "agy") finder.report("warning", file, line, message);
  }
}
