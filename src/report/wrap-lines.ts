import { stripVTControlCharacters } from "node:util";

/** Breaks a line at spaces to fit a terminal, with the rest under its text. Colours take no room. */
export function wrapped(line: string, columns: number, indent: number): string[] {
  const lines = [""];
  const widthOf = (text: string): number => stripVTControlCharacters(text).length;
  for (const [word] of line.matchAll(/ *[^ ]+/g)) {
    const last = lines.at(-1) ?? "";
    if (widthOf(last + word) <= columns || widthOf(last) <= indent) lines[lines.length - 1] += word;
    else lines.push(" ".repeat(indent) + word.trimStart());
  }
  return lines;
}

/** A report for a terminal of this width. Lines that people paste stay whole. */
export function fitted(text: string, columns: number | undefined): string {
  if (columns === undefined || columns < 40) return text;
  const fit = (line: string): string[] => {
    const plain = stripVTControlCharacters(line);
    if (/^ {2}reproduce:|^ {14,}\S/.test(plain)) return [line];
    return wrapped(
      line,
      columns,
      /^ {2}(?:\w+: +|--> )|^ {2,}|^[A-Z][A-Z ]+ {2}/.exec(plain)?.[0].length ?? 2,
    );
  };
  return text.split("\n").flatMap(fit).join("\n");
}
