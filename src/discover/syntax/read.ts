import { isUtf8 } from "node:buffer";
import { causeOf } from "../../support/errors.js";
import { readRegular } from "../../support/files.js";
import { grouped, isNearMiss } from "../../support/text.js";
import { BrokenFile, type Document, HANDLER_KEYS } from "./node.js";
import { LENGTH_LIMIT, parseJson, parseToml, parseYaml } from "./parsers.js";

const FILE_LIMIT = 2_000_000;
const BOM = "\ufeff";

export function configKindOf(path: string): "json" | "toml" | "markdown" {
  if (/\.md$/i.test(path)) return "markdown";
  return /\.toml$/i.test(path) ? "toml" : "json";
}

/** Reads a config in the syntax that its name gives. Throws a BrokenFile. */
export function readDocument(path: string): Document {
  const syntax = configKindOf(path);
  if (syntax === "markdown") return readMarkdown(path);
  const text = readText(path);
  const parse = syntax === "toml" ? parseToml : /\.ya?ml$/i.test(path) ? parseYaml : parseJson;
  if (!text.startsWith(BOM)) return parse(text);
  const document = parse(text.slice(1));
  document.looseSyntax.set("a byte order mark", 1);
  return document;
}

export function readText(path: string, encoding?: "any encoding"): string {
  const bytes = readBytes(path);
  if (bytes.length > FILE_LIMIT) throw new BrokenFile(`it is larger than ${grouped(FILE_LIMIT)} bytes`);
  return encoding === undefined ? decode(bytes) : bytes.toString();
}

/** Most Markdown registers nothing, and the text after the front matter is no concern of ours. */
function readMarkdown(path: string): Document {
  const bytes = readBytes(path).toString("latin1");
  const start = /^[^-\n]{0,4}---[ \t\r]*\n.*?\n---[ \t\r]*(?:\n|$)/s;
  const text = bytes.replaceAll("\0", "");
  const frontMatter = start.exec(text)?.[0];
  if (frontMatter === undefined) refuseStrayHooks(text);
  if (!mentionsHooks(frontMatter ?? "")) return parseJson("");
  return parseFrontMatter(decode(Buffer.from(start.exec(bytes)?.[0] ?? bytes, "latin1")).replace(BOM, ""));
}

/** Throws where hooks follow an opening --- that makes no front matter. A code block is only an example. */
function refuseStrayHooks(text: string): void {
  const lines = text.split("\n");
  const opening = lines.findIndex((line) => /[!-~]/.test(line));
  if (!/^[^-]{0,4}---\s*$/.test(lines[opening] ?? "")) return;
  const end = lines.findIndex((line, index) => index > opening && /^(?:```|~~~|---\s*$)/.test(line));
  const line = lineOfHooks(end === -1 ? lines : lines.slice(0, end));
  const fault = opening === 0 ? "has no closing ---" : "does not start on the first line";
  if (line !== undefined)
    throw new BrokenFile(`its front matter ${fault}, so its hooks are never loaded`, line);
}

/** At most one byte past the limit. */
function readBytes(path: string): Buffer {
  try {
    return readRegular(path, FILE_LIMIT + 1);
  } catch (error) {
    throw new BrokenFile(`${"errno" in Object(error) ? "it cannot be read: " : ""}${causeOf(error)}`);
  }
}

function decode(bytes: Buffer): string {
  if (/^(?:fffe|feff|0000feff)|^(?:..00..00|00..00..)/.test(bytes.toString("hex", 0, 4))) {
    throw new BrokenFile("it is in UTF-16 or UTF-32; save it as UTF-8", 1);
  }
  if (isUtf8(bytes)) return bytes.toString();
  const lines = bytes.toString("latin1").split("\n");
  const line = lines.findIndex((text) => !isUtf8(Buffer.from(text, "latin1"))) + 1;
  throw new BrokenFile("its encoding is not UTF-8; save it as UTF-8", line);
}

const HANDLER = new RegExp(`\\b(?:${HANDLER_KEYS.join("|")})["']?:`);

/** The YAML between the two `---` lines that `text` consists of. */
export function parseFrontMatter(text: string): Document {
  if (text.length > LENGTH_LIMIT) throw new BrokenFile("its front matter is longer than 100,000 characters");
  const lines = text.trimEnd().split(/\r?\n/).slice(0, -1).with(0, "");
  try {
    return parseLines(lines);
  } catch {
    // Agents accept a description such as "Use when: ...", which is not YAML.
    return parseLines(onlyHooks(lines));
  }
}

/** Whether front matter needs parsing: it has the key "hooks", or handlers under a misspelling of it. */
function mentionsHooks(text: string): boolean {
  const lines = text.split("\n");
  return lines.some((line) => keyOf(line) === "hooks") || lineOfHooks(lines) !== undefined;
}

/** The line of the key that holds handlers, in text that may not be YAML. */
function lineOfHooks(lines: readonly string[]): number | undefined {
  const kept = onlyHooks(lines);
  const handler = kept.findIndex((line) => HANDLER.test(line));
  return handler === -1 ? undefined : kept.slice(0, handler + 1).findLastIndex(opensHooks) + 1;
}

function keyOf(line: string): string {
  return /^["']?([\w-]+)["']?[ \t]*:/.exec(line)?.[1] ?? "";
}

/** A key such as "hook" with plain text after it is someone's own. */
function opensHooks(line: string): boolean {
  const key = keyOf(line);
  return key === "hooks" || (isNearMiss(key, "hooks") && /^[^:]*:\s*(?:[{#&]|$)/.test(line));
}

/** Makes comments of the other top-level keys, so that the rest keep their line numbers. */
function onlyHooks(lines: readonly string[]): string[] {
  let inHooks = false;
  return lines.map((line) => {
    if (/^[^\s#-]/.test(line)) inHooks = opensHooks(line);
    return inHooks ? line : "#";
  });
}

function parseLines(lines: readonly string[]): Document {
  return parseYaml(`${lines.join("\n")}\n`, "its front matter");
}
