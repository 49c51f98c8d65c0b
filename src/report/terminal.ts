import { stripVTControlCharacters, styleText } from "node:util";
import { grouped, printable } from "../support/text.js";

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
    if (/^ {2}rerun:|^ {14,}\S/.test(plain)) return [line];
    const indent = /^ {2}(?:\w+: +|--> )|^ {2,}|^[A-Z][A-Z ]+ {2}/.exec(plain)?.[0].length ?? 2;
    return wrapped(line, columns, indent);
  };
  return text.split("\n").flatMap(fit).join("\n");
}

const FENCE = /^```(\S*) ?(.*)\n([\s\S]*?)^```\n/gm;
const LINK = /\[([^[\]]+)\]\([\w./#-]+\)/g;

/** A page of the manual as plain text: prose fitted to a width, and code set in. Links lead nowhere from a terminal. */
export function plainPage(markdown: string, columns: number): string {
  const fit = (prose: string): string =>
    prose.replace(/.+/g, (line) => wrapped(line, columns, line.startsWith("- ") ? 2 : 0).join("\n"));
  const parts = markdown.split(FENCE);
  let page = "";
  for (let at = 0; at < parts.length; at += 4) {
    const [prose = "", , label = "", code] = parts.slice(at, at + 4);
    page += fit(proseOf(prose));
    if (code !== undefined)
      page += (label && fit(`${captionOf(label)}\n`)) + code.replace(/^(?=.)/gm, "    ");
  }
  return page;
}

function proseOf(markdown: string): string {
  return markdown
    .replace(LINK, "$1")
    .replace(/(?<=.)\n *(?!- )(?=\S)/g, " ")
    .replace(/^#+ (.*)/gm, (_, title: string) => `${title}\n${"-".repeat(title.length)}`);
}

/** A fence names a file, or says whether its hook is broken or fixed and how it is probed. */
function captionOf(label: string): string {
  const [, state, flags] = /^(broken|fixed) ?(.*)/.exec(label) ?? [];
  return state === undefined ? `${label}:` : `A ${state} hook${flags && `, under probe ${flags}`}:`;
}

export type Colour = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

export type Paint = (colour: Colour, text: string) => string;

export function painter(enabled: boolean | undefined): Paint {
  return (colour, text) => (enabled ? styleText(colour, text, { validateStream: false }) : text);
}

const LABEL_WIDTH = 11;

/** The first few names, and then how many more there are. */
export function firstFew(
  names: readonly string[],
  more = (count: number) => `${grouped(count)} more`,
): string[] {
  return names.length > NAMES_SHOWN
    ? [...names.slice(0, NAMES_SHOWN), more(names.length - NAMES_SHOWN)]
    : [...names];
}

const NAMES_SHOWN = 3;

/** The bar keeps a hook's line from passing for a CI runner's command. */
export const barred = (text: string): string => `| ${text.replaceAll("\n", "\n| ")}`;

/** Each text beside its label. */
export function fieldLines(
  fields: Record<string, string | undefined>,
  paint: Paint,
  width = LABEL_WIDTH,
): string[] {
  return Object.entries(fields).flatMap(([label, text]) =>
    (text ? text.split("\n") : []).map(
      (line, index) => `  ${paint("cyan", (index === 0 ? `${label}:` : "").padEnd(width))}${printable(line)}`,
    ),
  );
}

export function paragraphs(sections: readonly string[][]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}
