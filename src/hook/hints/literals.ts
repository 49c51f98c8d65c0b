// What a hook's source suggests that it reacts to.

import { examplesOf } from "../../events/regex-examples.js";
import { attempt } from "../../support/errors.js";

/** An argument that names nothing, so that a command would do no harm if it were run. */
export const NOTHING = "nonexistent-hookproof";

const QUOTED = /"((?:[^"\\]|\\.){2,120})"|'([^']{2,120})'/g;
const SLASHED =
  /(?:^|[=(,:[!&|\s']|=>|\b(?:m|qr))\/((?:[^/\\\s]|\\.)(?:[^/\\]|\\.){2,120})\/[a-z]*\s*(?:[.,;)\]{&|]|$)/g;
/** Perl's and Ruby's other delimiters. */
const BRACED = /(?:\bm|\bqr|%r)(?:\{([^{}]{3,120})\}|[#!|]([^#!|]{3,120})[#!|])/g;
const AFTER_MATCH = /=~\s+(?!m\W)([^"'\s$](?:\\ |\S)+)/g;
const BARE_GREP = /\bgrep(?: +-[a-zA-Z]+)* +(?:-- +)?([a-z][\w.-]{2,})/g;
const CASE_ARM = /(?:^|\bin\s|;;)\s*\(?((?:[\w*?./|@=~-]|\\.|"[^"$]*"|'[^']*')+)\)/g;
const BARE_GLOB = /[=!]= +(\*[\w./*-]+|[\w./-]+\*[\w./*-]*) /g;
const JQ_PROGRAM = /\bjq(?: +-\w+)* +(?:'[^']*'|"[^"]*")/g;
const JQ_TEST = /\b(?:test|contains|startswith|endswith|match)\("(?:[^"\\]|\\.)*"/g;
const SAYS = /^\s*(?:echo|printf|print|console\.|sys\.stderr|process\.std|log|import|from)\b/;
const PATTERN_SIGNS = /\\[sbwdSAZz.]|\[\[:|[|^]|\.[*+]|\$$/;
/** A message, a field's path, or a part of an answer. */
const NO_TRIGGER =
  /^[A-Z][a-z]+[ :]|^[A-Z]\w*[a-z_]\w*$|[a-z][.!:]\s*$|[${}%<>]|^\W*$|^-\w$|\/\/|^\.?(?:tool|hook|session|permission|transcript|stop)_?[\w.]*$|^(?:node:.*|command|content|file_path|path|prompt|cwd|decision|reason|deny|block|allow|ask|utf-?8|data|end|string|true|false|__main__)$/;
const MOST_JOINED = 8;

/** Its strings, and examples of its patterns, in the source's order. */
export function literalsIn(lines: readonly string[]): string[] {
  return usable(lines.flatMap((line) => [...matchedIn(line), ...quotedIn(line)]));
}

/** Those of them that come of a pattern, and so are no message. */
export function patternsIn(lines: readonly string[]): string[] {
  return usable(lines.flatMap((line) => [...matchedIn(line), ...quotedIn(line, PATTERN_SIGNS)]));
}

/** For a hook that looks for several words at once: those of the whole source in a row, then those of each line. */
export function joinedIn(lines: readonly string[]): string[] {
  const ofLines = lines.map((line) => literalsIn([line]).filter((text) => /^[a-z-][\w=-]*$/.test(text)));
  const rows = [ofLines.flat(), ...ofLines].filter((words) => words.length > 1);
  return [...new Set(rows.map((words) => `${words.slice(0, MOST_JOINED).join(" ")} ${NOTHING}`))];
}

/** The hosts that it names, in an address or alone. */
export function hostsIn(lines: readonly string[]): string[] {
  const texts = lines.flatMap((line) => [...matchedIn(line), ...quotedIn(line)]);
  const hosts = texts.flatMap(
    (text) => /^(?:\w+:\/\/|\.)?((?:[a-z\d-]+\.)+[a-z\d]+|localhost)(?:[:/]|$)/.exec(text.trim())?.[1] ?? [],
  );
  return [...new Set(hosts)];
}

function found(pattern: RegExp, text: string): string[] {
  return [...text.matchAll(pattern)].map(([, one, other]) => one ?? other ?? "");
}

function matchedIn(line: string): string[] {
  const globs = [...found(CASE_ARM, line).flatMap((arm) => arm.split("|")), ...found(BARE_GLOB, line)];
  const patterns = [SLASHED, BRACED, AFTER_MATCH, BARE_GREP].flatMap((pattern) => found(pattern, line));
  return [...globs.map(exampleOfGlob), ...patterns.flatMap(examplesOfText)];
}

function quotedIn(line: string, sign = /./): string[] {
  if (SAYS.test(line) && !/grep|jq/.test(line)) return [];
  const tested = line.replace(JQ_PROGRAM, (program) => program.match(JQ_TEST)?.join(" ") ?? "");
  return found(QUOTED, tested)
    .filter((text) => sign.test(text))
    .flatMap(examplesOfText);
}

/** A space at the end stands for another word, and so does one before an option. */
function usable(texts: readonly string[]): string[] {
  const kept = texts.filter((text) => {
    const { length } = text.trim();
    return (
      length > 1 && text.length > 2 && length < 80 && /^[ -~]+$/.test(text) && !NO_TRIGGER.test(text.trim())
    );
  });
  return [
    ...new Set(
      kept.map((text) =>
        text
          .replace(/^ +(?=-)/, "true ")
          .trimStart()
          .replace(/ +$/, ` ${NOTHING}`),
      ),
    ),
  ];
}

function exampleOfGlob(glob: string): string {
  return glob
    .replace(/["'\\]/g, "")
    .replace(/^(?:\*+\/?)+|\*+$/g, "")
    .replace(/\*+|\?/g, " ")
    .replace(/ +/g, " ");
}

function examplesOfText(text: string): string[] {
  if (!PATTERN_SIGNS.test(text)) {
    // It may as well be a pattern for some spaces.
    return [
      text.includes("*") ? exampleOfGlob(text) : text,
      ...(/ \+\w{2}/.test(text) ? [text.replaceAll(" +", " ")] : []),
    ];
  }
  const source = text
    .replaceAll("\\\\", "\\")
    .replace(/\[\[:(?:space|blank):\]\]|\\s/g, " ")
    .replace(/\(\^\|[^()]*\)|\([^()]*\|\$\)|\(\?<?[!=][^()]*\)|\(\?[imsx]+\)|\\[AZz]/g, "")
    .replace(/(?<=^|[|^])\.[*+]|(?<!\\)\.[*+](?=$|[|$])/g, "")
    .replace(/\.[*+]/g, " ");
  return (attempt(() => examplesOf(source)) ?? []).slice(0, 3).map((example) => example.replace(/ +/g, " "));
}
