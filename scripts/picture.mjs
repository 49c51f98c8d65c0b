// Draws docs/scan.svg from a real scan of the broken guard in docs/guides/one-hook.md. Run `npm run build` first.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { fs, path, tmpdir } from "zx";
import { blocksOf, filesIn } from "../test/docs/pages.js";

export const PICTURE = "docs/scan.svg";
const COLUMNS = 104;
const [CELL, LINE, MARGIN] = [8.4, 19, 16];
const COLOURS = { 2: "#9198a1", 31: "#ff7b72", 32: "#7ee787", 33: "#e3b341", 36: "#79c0ff" };
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes start with one
const COLOUR_CODE = /\x1b\[(\d+)m/;
// The command wraps and colours its report only for a terminal.
const AS_TERMINAL = `data:text/javascript,Object.assign(process.stdout, { isTTY: true, columns: ${COLUMNS} })`;

async function scanWith(command) {
  const cwd = tmpdir();
  try {
    for (const [name, text] of Object.entries(filesIn(blocksOf("docs/guides/one-hook.md"))))
      await fs.outputFile(path.join(cwd, name), text, { mode: 0o755 });
    const env = { NO_COLOR: undefined, TERM: "xterm" };
    return (
      await execa(process.execPath, ["--import", AS_TERMINAL, command, "scan"], { cwd, env, reject: false })
    ).stdout;
  } finally {
    await fs.remove(cwd);
  }
}

/** As a terminal breaks a word that is too long, such as a line of JSON. */
function broken(line) {
  const plain = stripVTControlCharacters(line);
  return plain.length <= COLUMNS ? line : [plain.slice(0, COLUMNS), plain.slice(COLUMNS)];
}

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** Each line as SVG. A style lasts until the code that ends it, which may be on a later line. */
function spansOf(lines) {
  let style = "";
  const spanOf = (part, index) => {
    if (index % 2 === 0) return part && (style ? `<tspan ${style}>${escaped(part)}</tspan>` : escaped(part));
    style = part === "1" ? 'font-weight="bold"' : part in COLOURS ? `fill="${COLOURS[part]}"` : "";
    return "";
  };
  return lines.map((line) => line.split(COLOUR_CODE).map(spanOf).join(""));
}

export async function pictureOf(command) {
  const lines = spansOf(["$ probe scan", ...(await scanWith(command)).split("\n").flatMap(broken)]);
  const [width, height] = [Math.ceil(COLUMNS * CELL) + 2 * MARGIN, lines.length * LINE + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="13.9" fill="#e6edf3">`,
    "<title>probe scan finds a guard that blocks nothing</title>",
    '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>',
    ...lines.map(
      (line, row) =>
        `<text x="${MARGIN}" y="${MARGIN + 14 + row * LINE}" xml:space="preserve">${line}</text>`,
    ),
    "</svg>\n",
  ].join("\n");
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(PICTURE, await pictureOf(path.resolve("dist/cli/main.cjs")));
