import { parse, TomlError } from "smol-toml";
import { BrokenFile, DEPTH_LIMIT, type Document, type Node, TOO_DEEP } from "./node.js";

/** A newline, a comment or a multi-line string; or else a string or bare word, and the `=` that makes it a key. */
const TOKEN =
  /\n|#[^\n]*|"""[^\\]*?(?:\\.[^\\]*?)*?"{3,5}|'''.*?'{3,5}|("[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'|[\w-]+)([ \t]*=)?/gs;
/** The parser's own limit does not count dotted keys, and it takes seconds over a long one. */
const DEEP_KEY = new RegExp(`^[ \\t[]*(?:[\\w-]+\\.){${DEPTH_LIMIT + 1}}`, "m");
const TAGGED_KEY = /^(?<name>.*)\0(?<line>\d+)$/s;

export function parseToml(text: string): Document {
  const deep = DEEP_KEY.exec(text);
  if (deep !== null) throw new BrokenFile(TOO_DEEP, text.slice(0, deep.index).split("\n").length);
  try {
    parse(text, { maxDepth: DEPTH_LIMIT, integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = (error.message.split("\n")[0] ?? "").replace("Invalid TOML document: ", "");
    throw new BrokenFile(`it is not TOML: ${cause}`, error.line);
  }
  const root = nodeOf(parse(withLinesInKeys(text), { integersAsBigInt: "asNeeded" }), undefined, 0);
  return { root, liberties: new Map(), repeats: [] };
}

/** The parser keeps no positions, so each key that is assigned to gets its line added to its name. */
function withLinesInKeys(text: string): string {
  let line = 1;
  return text.replace(TOKEN, (token, key?: string, equals?: string) => {
    if (key === undefined || equals === undefined) {
      line += token.split("\n").length - 1;
      return token;
    }
    const quoted = key.startsWith('"') ? key : JSON.stringify(key.replace(/^'(.*)'$/s, "$1"));
    return `${quoted.slice(0, -1)}\\u0000${line}"${equals}`;
  });
}

/** A table has no key of its own to tag, so it takes the line of its first value. */
function nodeOf(value: unknown, line: number | undefined, depth: number): Node {
  if (depth > DEPTH_LIMIT) throw new BrokenFile(TOO_DEEP, line);
  if (Array.isArray(value)) {
    const items = value.map((item) => nodeOf(item, isTable(item) ? undefined : line, depth + 1));
    return { line: line ?? items[0]?.line ?? 1, value: items };
  }
  if (isTable(value)) {
    const fields = Object.entries(value).map(([key, child]): [string, Node] => {
      const tag = TAGGED_KEY.exec(key)?.groups;
      return [tag?.name ?? key, nodeOf(child, tag && Number(tag.line), depth + 1)];
    });
    return { line: line ?? fields[0]?.[1].line ?? 1, value: new Map(fields) };
  }
  const isPlain = typeof value === "number" || typeof value === "boolean";
  return { line: line ?? 1, value: isPlain ? value : String(value) };
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}
