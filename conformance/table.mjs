import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const PAGE = fileURLToPath(new URL("../docs/callers.md", import.meta.url));
const TABLE = /(?<=<!-- measured -->\n).*(?=<!-- end of measured -->)/s;
const HEADINGS = [
  "Caller",
  "Version",
  "Launch",
  "stdin",
  "stdout",
  "Final newline",
  "EOF",
  "Unread event",
  "Hook prints first",
];

const rowOf = (cells) => `| ${cells.join(" | ")} |`;
const yesOrNo = (fact) => (fact ? "yes" : "no");

/** What the table says after the caller's name and version, from a report of `probe caller`. */
export function findingsCells(launch, { calls: [call], unread, printsFirst }) {
  return rowOf([
    launch,
    call.stdin,
    call.stdout,
    yesOrNo(call.finalNewline),
    yesOrNo(call.eof),
    unread.outcome,
    printsFirst.outcome,
  ]);
}

/** Rewrites the page's table from the rows that the tests left in a folder, one a file. */
export function writeTable(folder) {
  const rows = readdirSync(folder)
    .sort()
    .map((name) => readFileSync(join(folder, name), "utf8"));
  const table = [rowOf(HEADINGS), `|${"---|".repeat(HEADINGS.length)}`, ...rows, ""].join("\n");
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(TABLE, () => table),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeTable(process.argv[2]);
