const PRINTS = /\b(?:echo|printf|print|puts|warn|console\.\w+|write)\b[ (]+f?(["'`])(.*?)(?<!\\)\1(.*)/;
const PLACEHOLDER = /\$\w+|\$?\{[^}]*\}|\$\([^)]*\)|%\w|\\./;
const SHORTEST_WORDS = 6;

/** The statement that follows the printing of this text's last line, if only one place in the source prints it. */
export function stepAfter(text: string, lines: readonly string[]): string | undefined {
  const said = text.trimEnd().split("\n").at(-1) ?? "";
  const steps = lines.flatMap((line, index) => {
    const [, , message = "", rest = ""] = PRINTS.exec(line) ?? [];
    const pieces = message.split(PLACEHOLDER);
    if (pieces.join("").length < SHORTEST_WORDS || !pieces.every((piece) => said.includes(piece))) return [];
    const next = lines[index + 1] ?? "";
    const onSameLine = /(?:;|&&)\s*(\S.*)/.exec(rest)?.[1];
    return onSameLine ?? (next.search(/\S/) === line.search(/\S/) ? next.trim() : "");
  });
  return steps.length === 1 ? steps[0] : undefined;
}
