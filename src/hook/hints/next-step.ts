const PRINTS =
  /\b(?:echo|printf|print|puts|warn|console\.\w+|write)\b(?: -e| >&2)*[ (]+f?(["'`])(.*?)(?<!\\)\1(.*)/;
const PLACEHOLDER = /\$\w+|\$?\{[^}]*\}|\$\([^)]*\)|%\w|\\./;
const SHORTEST_WORDS = 6;
const SHRUGS = /(?:\bdone\b[^|]*|^\s*\).*)\|\|(?!\s*exit +[1-9$])/;

export interface NextStep {
  /** Of the line that prints. */
  index: number;
  statement: string;
}

/** What follows the printing of this text's last line, if only one place in the source can have printed it. */
export function stepAfter(text: string, lines: readonly string[]): NextStep | undefined {
  const said = text.trimEnd().split("\n").at(-1) ?? "";
  const prints = lines.map((line, index) => {
    const [call, , message = "", rest = ""] = PRINTS.exec(line) ?? [];
    const pieces = message.split(PLACEHOLDER);
    const hasWords = call !== undefined && pieces.join("").length >= SHORTEST_WORDS;
    return { line, index, pieces, rest, hasWords };
  });
  const [print, second] = prints.filter(
    ({ hasWords, pieces }) => hasWords && pieces.every((piece) => said.includes(piece)),
  );
  if (print === undefined || second !== undefined) return undefined;
  const { line, index, pieces, rest } = print;
  // Its words may also reach the output by way of a variable.
  if (prints.some((other) => !other.hasWords && pieces.every((piece) => other.line.includes(piece.trim()))))
    return undefined;
  const next = lines[index + 1] ?? "";
  const statement =
    /(?:;|&&)\s*(\S.*)/.exec(rest)?.[1] ?? (depthOf(next) === depthOf(line) ? next.trim() : undefined);
  return statement === undefined ? undefined : { index, statement };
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
