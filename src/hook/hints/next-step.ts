const PRINTERS = String.raw`echo|printf|print|puts|warn|console\.\w+|write`;
const PRINTS = new RegExp(String.raw`\b(?:${PRINTERS})\b`);
const PLACEHOLDER = /\$\w+|\$[*@]|\$?\{[^}]*\}|\$\([^)]*\)|%\w|\\./;
const FUNCTION =
  /^\s*(?:(?:async +)?(?:def|function|sub) +(\w+)|(?:const +)?(\w+) *(?:\(\) *\{|= *\(?\w*\)? *=>))/;
const SHORTEST_WORDS = 6;
const SHRUGS = /(?:\bdone\b[^|]*|^\s*\).*)\|\|(?!\s*exit +[1-9$])/;

export interface NextStep {
  /** Of the line that has the words. */
  index: number;
  statement: string;
}

/** What follows the printing of this text's last line, if only one place in the source can have printed it. */
export function stepAfter(text: string, lines: readonly string[]): NextStep | undefined {
  const said = text.trimEnd().split("\n").at(-1) ?? "";
  const helpers = printingHelpersIn(lines);
  const call = callOf([PRINTERS, ...helpers.keys()].join("|"));
  const prints = lines.map((line, index) => ({ line, index, ...messageIn(line, call) }));
  const [print, second] = prints.filter(
    ({ hasWords, pieces }) => hasWords && pieces.every((piece) => said.includes(piece)),
  );
  if (print === undefined || second !== undefined) return undefined;
  const { index, pieces, printer, rest } = print;
  // Its words may also reach the output by way of a variable.
  if (prints.some((other) => !other.hasWords && pieces.every((piece) => other.line.includes(piece.trim()))))
    return undefined;
  const statement = helpers.has(printer) ? helpers.get(printer) : statementAfter(rest, index, lines);
  return statement === undefined ? undefined : { index, statement };
}

const callOf = (names: string): RegExp =>
  new RegExp(String.raw`\b(${names})\b(?: -e| >&2)*[ (]+f?(["'\x60])(.*?)(?<!\\)\2(.*)`);

function messageIn(
  line: string,
  call: RegExp,
): { printer: string; pieces: string[]; rest: string; hasWords: boolean } {
  const [, printer = "", , message = "", rest = ""] = call.exec(line) ?? [];
  const pieces = message.split(PLACEHOLDER);
  return { printer, pieces, rest, hasWords: pieces.join("").length >= SHORTEST_WORDS };
}

/** The functions that start by printing what they are given, each with what it does next. */
function printingHelpersIn(lines: readonly string[]): Map<string, string | undefined> {
  const helpers = new Map<string, string | undefined>();
  for (const [start, line] of lines.entries()) {
    const [, keyed, bare] = FUNCTION.exec(line) ?? [];
    const name = keyed ?? bare;
    const index = [start, start + 1].find((at) => name !== undefined && PRINTS.test(lines[at] ?? ""));
    if (name === undefined || index === undefined) continue;
    const printing = (lines[index] ?? "").replace(FUNCTION, "");
    const isPlain =
      !/\bif\b|&&.*\b(?:echo|printf)\b/.test(printing) &&
      (index === start || !FUNCTION.test(lines[index] ?? ""));
    if (isPlain && !messageIn(printing, callOf(PRINTERS)).hasWords)
      helpers.set(name, statementAfter(printing, index, lines));
  }
  return helpers;
}

function statementAfter(rest: string, index: number, lines: readonly string[]): string | undefined {
  const [line = "", next = ""] = lines.slice(index);
  return /(?:;|&&)\s*(\S.*)/.exec(rest)?.[1] ?? (depthOf(next) === depthOf(line) ? next.trim() : undefined);
}

/** Whether a loop or a subshell around this line is followed by an `||` that puts up with its failure. */
export function isShruggedOff(index: number, lines: readonly string[]): boolean {
  let depth = Number.POSITIVE_INFINITY;
  for (const line of lines.slice(index).filter((text) => text.trim() !== "")) {
    if (depthOf(line) >= depth) continue;
    if (SHRUGS.test(line)) return true;
    depth = depthOf(line);
  }
  return false;
}

const depthOf = (line: string): number => line.search(/\S/);
