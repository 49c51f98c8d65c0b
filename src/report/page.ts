import { wrapped } from "./wrap-lines.js";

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
