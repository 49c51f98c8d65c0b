// Many guards keep their patterns in a file beside them.
import { basename, dirname, join } from "node:path";
import type { Environment } from "../../model/values.js";
import { isFile } from "../../support/find-program.js";
import { isInside, realPath } from "../../support/paths.js";
import { readStart } from "../../support/read-start.js";
import type { Target } from "../target.js";
import { codeLines, readSources } from "./sources.js";

const LIST_NAME = /[\w./-]*\w\.(?:json|ya?ml|toml|txt|conf|list|[ct]sv)\b/g;
const NO_LIST = /^\.|package|lock|config\.json$|settings|credential|auth|token|secrets?\.\w+$|log/i;
const LIMITS = { files: 3, bytes: 64_000 };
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
    return (lines.join("\n").replace(/\$\w+/g, " ").match(LIST_NAME) ?? [])
      .flatMap((name) => folders.map((folder) => realPath(join(folder, name))))
      .filter(
        (file) => bound && isInside(file, realPath(bound)) && !NO_LIST.test(basename(file)) && isFile(file),
      );
  });
  return [...new Set(paths)]
    .slice(0, LIMITS.files)
    .flatMap((path) =>
      codeLines(String(readStart(path, LIMITS.bytes) ?? "")).flatMap((line) =>
        line.split(path.endsWith(".csv") ? "," : /(?<=\S)\t+/),
      ),
    )
    .filter((line) => !PROSE_KEY.test(line))
    .map((line) => {
      const bare = ENTRY.exec(line)?.[2];
      return bare === undefined || /^\w+ *[:=]/.test(bare)
        ? line.replace(/"\w+" *:(?! *\[)/g, "")
        : `'${bare}'`;
    });
}
