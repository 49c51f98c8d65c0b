// Many guards keep their patterns in a file beside them.
import { readdirSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import type { Environment } from "../../model/values.js";
import { attempt } from "../../support/errors.js";
import { isFile } from "../../support/find-program.js";
import { isInside, realPath } from "../../support/paths.js";
import { readStart } from "../../support/read-start.js";
import { isScript, type Target } from "../target.js";
import { codeLines, readSources } from "./sources.js";

const LIST_EXTENSION = /[\w*]\.(?:json|ya?ml|toml|txt|conf|li?st|[ct]sv|rules|patterns|regex)$/;
/** Such a name marks a list that has no such ending. */
const LIST_WORD = /deny|denied|block|forbid|protect|banned|polic[yi]|rules|patterns/i;
/** Not `protected/`, which is what a guard keeps the agent out of. */
const LIST_FOLDER = /rules|patterns|polic[yi]|(?:deny|block)list/i;
/** A bare `key` or `keyword` is as often the name of a rule. */
const CREDENTIAL = /(?:token|secret|password|[\w-]key|key[_\d])\w*"? *[:=] *["']?[\w./+=-]+["']?,?\s*$/i;
const NO_LIST =
  /^\.|package|(?<!b)lock|config\.json$|settings|credential|auth|token|secrets?\.\w+$|(?<![a-z])log|\.md$/i;
const LIMITS = { files: 6, bytes: 64_000 };
const ENTRY = /^\s*(?:- +)?(?:(\w+) *[:=] *)?([^\s"'[\]{}#].*)$/;
const PROSE_KEY = /^\s*(?:- +)?"?(?:reason|message|description|name|id|comment)"? *[:=]/;

/** The entries of the lists that the hook's source names, each as a line of code. Only its own folders are read. */
export function listsReadBy(target: Target, variables: Environment): string[] {
  const own = target.project ?? target.pluginRoot;
  const paths = readSources(target, variables).flatMap(({ path, lines }) => {
    const bound = own ?? (path && dirname(path));
    const folders = [path && dirname(path), path && dirname(dirname(path)), own].flatMap(
      (folder) => folder ?? [],
    );
    const names =
      lines
        .join("\n")
        .replace(/\$\w+/g, " ")
        .match(/[\w./*-]+/g) ?? [];
    const places = [...new Set(names)]
      .filter((name) => LIST_EXTENSION.test(name) || LIST_WORD.test(basename(name)))
      .flatMap((name) => folders.map((folder) => join(folder, name)));
    return [...places.filter(isNamedAsList), ...places.flatMap(listsInFolder)]
      .map(realPath)
      .filter((file) => bound && isInside(file, realPath(bound)) && isList(file));
  });
  return [...new Set(paths)]
    .slice(0, LIMITS.files)
    .flatMap((path) =>
      codeLines(String(readStart(path, LIMITS.bytes) ?? "")).flatMap((line) =>
        line.split(path.endsWith(".csv") ? "," : /(?<=\S)\t+/),
      ),
    )
    .filter((line) => !PROSE_KEY.test(line) && !CREDENTIAL.test(line))
    .map((line) => {
      const bare = ENTRY.exec(line)?.[2];
      return bare === undefined || /^\w+ *[:=]/.test(bare)
        ? line.replace(/"\w+" *:(?! *\[)/g, "")
        : `'${bare}'`;
    });
}

function isNamedAsList(path: string): boolean {
  return LIST_EXTENSION.test(path) || ["", ".ini", ".cfg"].includes(extname(path));
}

/** Those in a folder of rules, or those there that fit a last part such as `*.rules`. */
function listsInFolder(path: string): string[] {
  const [, ending] = /^\*([^*]*)$/.exec(basename(path)) ?? [];
  const folder = ending === undefined ? path : dirname(path);
  const names = (LIST_FOLDER.test(basename(folder)) && attempt(() => readdirSync(folder))) || [];
  return names
    .filter((name) => name.endsWith(ending ?? "") && LIST_EXTENSION.test(name))
    .sort()
    .map((name) => join(folder, name));
}

function isList(file: string): boolean {
  const name = basename(file);
  return (
    !NO_LIST.test(LIST_WORD.test(name) ? name.replace(/^\./, "") : name) && isFile(file) && !isScript(file)
  );
}
