import { readdirSync, readFileSync } from "node:fs";

export const PAGES = [
  "README.md",
  ...readdirSync("docs", { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export const read = (page) => readFileSync(page, "utf8");

/** A fence's first line reads: language, then a file's name or what the block is, then any flags. */
export const blocksOf = (page) =>
  [...read(page).matchAll(/^```(\w*) ?(\S*)(.*)\n([\s\S]*?)^```/gm)].map(
    ([, language, role, flags, text]) => ({
      language,
      role,
      flags: flags.split(" ").filter(Boolean),
      text,
    }),
  );

export const filesIn = (blocks) =>
  Object.fromEntries(blocks.filter(({ role }) => role.includes(".")).map(({ role, text }) => [role, text]));

/** The commands of a page's console blocks, each with what the page shows under it. */
export const stepsIn = (page) =>
  blocksOf(page)
    .filter(({ language }) => language === "console")
    .flatMap(({ text }) => [...text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)])
    .map(([, command, shown]) => ({ command, shown }));

const oneLine = (text) => text.replace(/\s+/g, " ").trim();

/** The pieces of what a page shows that the output lacks. "…" stands for any text. */
export const missingFrom = (output, shown) =>
  shown.split(/…|\n/).filter((piece) => !oneLine(output).includes(oneLine(piece)));
