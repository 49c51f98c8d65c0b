const PRINTS =
  /\b(?:echo|printf|print|puts|warn|console\.\w+|write)\b(?: -e| >&2)*[ (]+f?(["'`])(.*?)(?<!\\)\1(.*)/;
const PLACEHOLDER = /\$\w+|\$?\{[^}]*\}|\$\([^)]*\)|%\w|\\./;
/** A helper's own words may be on every line that the hook prints. */
const PARAMETER = /\$\{?[1*@]|\{(?:msg|message|text)\}/;
const SHORTEST_WORDS = 6;

/** The statement that follows the printing of this text's last line, if only one place in the source has its words. */
export function stepAfter(text: string, lines: readonly string[]): string | undefined {
  const said = text.trimEnd().split("\n").at(-1) ?? "";
  for (const [index, line] of lines.entries()) {
    const [, , message = "", rest = ""] = PRINTS.exec(line) ?? [];
    const pieces = message.split(PLACEHOLDER);
    const isIn = (whole: string): boolean => pieces.every((piece) => whole.includes(piece));
    if (pieces.join("").length < SHORTEST_WORDS || !isIn(said)) continue;
    if (PARAMETER.test(message) || lines.filter(isIn).length > 1) return undefined;
    const next = lines[index + 1] ?? "";
    const onSameLine = /(?:;|&&)\s*(\S.*)/.exec(rest)?.[1];
    return onSameLine ?? (next.search(/\S/) === line.search(/\S/) ? next.trim() : undefined);
  }
  return undefined;
}
