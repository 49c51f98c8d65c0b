// What a hook's source suggests that it reacts to.

import { examplesOf } from "../../events/regex-examples.js";
import { attempt } from "../../support/errors.js";

const QUOTED = /"((?:[^"\\]|\\.){2,120})"|'([^']{2,120})'/g;
const SLASHED = /(?:^|[=(,:[!&|\s])\/((?:[^/\\\s]|\\.)(?:[^/\\]|\\.){2,120})\/[a-z]*\s*[.,;)\]]/g;
const AFTER_MATCH = /=~\s+([^"'\s$](?:\\ |\S)+)/g;
const CASE_ARM = /(?:^|\bin\s|;;)\s*\(?((?:[\w*?./|@=~-]|\\.|"[^"$]*"|'[^']*')+)\)/g;
const SAYS = /^\s*(?:echo|printf|print|console\.|sys\.stderr|process\.std|log|import|from)\b/;
const PATTERN_SIGNS = /\\[sbwdS.]|\[\[:|[|^]|\.[*+]|\$$/;
/** A message, a field's path, or a part of an answer. */
const NO_TRIGGER =
  /^[A-Z][a-z]+[ :]|^[A-Z]\w+$|[a-z][.!:]\s*$|[${}%<>]|^\W*$|^-\w$|\/\/|^\.?(?:tool|hook|session|permission|transcript|stop)_?[\w.]*$|^(?:node:.*|command|content|file_path|path|prompt|cwd|decision|reason|deny|block|allow|ask|utf-?8|data|end|string|true|false|__main__)$/;
const EXTENSIONS =
  "py ts tsx js jsx go rs rb java kt swift c cpp cs php sh nix tf sql css html vue md json yaml yml toml".split(
    " ",
  );

/** Its strings, and examples of its patterns, in the source's order. Those in a list or a test come first. */
export function literalsIn(lines: readonly string[]): string[] {
  const texts = lines.flatMap((line) => {
    const found = (pattern: RegExp, text = line): string[] =>
      [...text.matchAll(pattern)].map(([, one, other]) => one ?? other ?? "");
    const arms = found(CASE_ARM)
      .flatMap((arm) => arm.split("|"))
      .map(exampleOfGlob);
    const tested =
      SAYS.test(line) && !line.includes("grep")
        ? ""
        : line.replace(/\bjq(?: +-\w+)* +(?:'[^']*'|"[^"]*")/g, "");
    return [
      ...arms,
      ...[...found(QUOTED, tested), ...found(SLASHED), ...found(AFTER_MATCH)].flatMap(examplesOfText),
    ];
  });
  return [...new Set(texts.map((text) => text.trim()))].filter(
    (text) => text.length > 2 && text.length < 80 && /^[ -~]+$/.test(text) && !NO_TRIGGER.test(text),
  );
}

/** The kinds of file that it names, as in `*.py`, `".py"` or `\.(ts|js)`. */
export function extensionsIn(lines: readonly string[]): string[] {
  const text = lines.join("\n");
  return EXTENSIONS.filter((name) =>
    new RegExp(
      `(?:[*"'\\\\]\\.|/sample\\.|\\.\\((?:\\?:)?|\\.\\{|\\w\\||[ (]"?(?=${name}"?[|)]))${name}\\b(?![.(])`,
    ).test(text),
  );
}

function exampleOfGlob(glob: string): string {
  return glob
    .replace(/["'\\]/g, "")
    .replace(/^\*+\/?|\*+$/g, "")
    .replace(/\*+|\?/g, " ")
    .replace(/ +/g, " ");
}

function examplesOfText(text: string): string[] {
  if (!PATTERN_SIGNS.test(text)) return [text.includes("*") ? exampleOfGlob(text) : text];
  const source = text
    .replaceAll("\\\\", "\\")
    .replace(/\[\[:(?:space|blank):\]\]|\\s/g, " ")
    .replace(/\(\^\|[^()]*\)|\([^()]*\|\$\)|\(\?<?[!=][^()]*\)/g, "")
    .replace(/\.[*+]/g, " ");
  return (attempt(() => examplesOf(source)) ?? []).slice(0, 3).map((example) => example.replace(/ +/g, " "));
}

/** A file of each of the first kinds that the source names. */
export function typedFilesIn(source: readonly string[]): string[] {
  return extensionsIn(source)
    .slice(0, MOST_EXTENSIONS)
    .map((name) => `src/sample.${name}`);
}

const MOST_EXTENSIONS = 6;
