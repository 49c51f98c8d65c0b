import { randomUUID } from "node:crypto";
import { printParseErrorCode, visit } from "jsonc-parser";
import { parse, TomlError } from "smol-toml";
import type { Alias, Document as Yaml } from "yaml";
import { isAlias, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, Parser, parseDocument } from "yaml";
import type { LooseSyntax } from "../../callers/loading.js";
import { isJsonObject } from "../../support/json.js";
import {
  BrokenFile,
  type ConfigNode,
  DEPTH_LIMIT,
  type Document,
  documentOf,
  fieldsOf,
  itemsOf,
  TOO_DEEP,
} from "./node.js";

/** JSON with comments and trailing commas. A file with no value in it reads as `{}`. */
export function parseJson(text: string): Document {
  const document = documentOf({ line: 1, value: new Map() });
  const note = (kind: LooseSyntax, line: number): void => {
    if (!document.looseSyntax.has(kind)) document.looseSyntax.set(kind, line);
  };
  const open: { node: ConfigNode; key: string }[] = [];
  let key = { name: "", line: 1 };
  let commaLine: number | undefined;

  const add = (value: ConfigNode["value"], line: number): ConfigNode => {
    commaLine = undefined;
    const parent = open.at(-1)?.node.value;
    const node = { value, line: parent instanceof Map ? key.line : line + 1 };
    if (parent instanceof Map) {
      const path = (): string[] => [...open.slice(1).map((level) => level.key), key.name];
      const earlier = parent.get(key.name);
      if (earlier !== undefined) document.repeats.push({ path: path(), line: key.line, earlier });
      parent.set(key.name, node);
    } else if (Array.isArray(parent)) parent.push(node);
    else document.root = node;
    return node;
  };
  const enter = (value: ConfigNode["value"], line: number): void => {
    // The parser recurses, so this also keeps it within the stack.
    if (open.length === DEPTH_LIMIT) throw new BrokenFile(TOO_DEEP, line + 1);
    open.push({ node: add(value, line), key: key.name });
  };
  const leave = (): void => {
    if (commaLine !== undefined) note("a trailing comma", commaLine);
    commaLine = undefined;
    open.pop();
  };

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => enter(new Map(), line),
      onArrayBegin: (_offset, _length, line) => enter([], line),
      onObjectEnd: leave,
      onArrayEnd: leave,
      onLiteralValue: (value, _offset, _length, line) => void add(value, line),
      onObjectProperty: (name, _offset, _length, line) => {
        key = { name, line: line + 1 };
      },
      onSeparator: (character, _offset, _length, line) => {
        if (character === ",") commaLine = line + 1;
      },
      onComment: (_offset, _length, line) => note("a comment", line + 1),
      onError: (code, _offset, _length, line, column) => {
        const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
        throw new BrokenFile(`it is not JSON: ${cause.toLowerCase()} at column ${column + 1}`, line + 1);
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return document;
}

const OPTIONS = { integersAsBigInt: "asNeeded" } as const;
/** Strings and comments, which may hold anything, and the `=` and line ends outside them. */
const TOKEN = /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'|#[^\n]*|[=\n]/gs;

/** The parser keeps no places, so each key is given one more part, its line: `a = 1` is read as `a.LINE = 1`. */
export function parseToml(text: string): Document {
  refuseInvalid(text);
  const mark = randomUUID();
  let line = 1;
  const marked = text.replace(TOKEN, (token) => {
    line += token.split("\n").length - 1;
    return token === "=" ? `."${mark}${line}"=` : token;
  });

  const nodeOf = (value: unknown, keyLine: number | undefined, depth: number): ConfigNode => {
    if (depth > DEPTH_LIMIT) throw new BrokenFile(TOO_DEEP, keyLine);
    if (typeof value !== "object" || value instanceof Date)
      return { line: keyLine ?? 1, value: scalarOf(value) };
    const entries = Object.entries(value ?? {});
    const [key = "", assigned] = entries[0] ?? [];
    if (key.startsWith(mark)) return nodeOf(assigned, Number(key.slice(mark.length)), depth);
    const children = new Map(
      entries.map(([name, child]) => [
        name,
        nodeOf(child, isJsonObject(child) ? undefined : keyLine, depth + 1),
      ]),
    );
    // A table that no key is assigned to takes the line of its first value.
    const [first] = children.values();
    return {
      line: keyLine ?? first?.line ?? 1,
      value: Array.isArray(value) ? [...children.values()] : children,
    };
  };
  return documentOf(nodeOf(parse(marked, OPTIONS), undefined, 0));
}

function refuseInvalid(text: string): void {
  try {
    parse(text, OPTIONS);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The message goes on to quote the file, which may hold a secret.
    const cause = error.message.replace(/^[^:]*: |\n.*/gs, "");
    throw new BrokenFile(`it is not TOML: ${cause}`, error.line);
  }
}

function scalarOf(value: unknown): ConfigNode["value"] {
  if (typeof value === "number" || typeof value === "bigint") return Number(value);
  return typeof value === "boolean" ? value : String(value);
}

/** Aliases can make a few lines stand for billions of values. */
const VALUE_LIMIT = 20_000;
const ALIAS_LIMIT = 100;
/** The parser takes its time over deep nesting and long maps. */
export const LENGTH_LIMIT = 100_000;

/** parseDocument recurses, and V8 aborts if it compiles a regular expression with the stack full. */
function refuseDeepYaml(text: string): void {
  let line = 1;
  const parser = new Parser(() => line++);
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > 2 * DEPTH_LIMIT) throw new BrokenFile(TOO_DEEP, line);
  }
}

/** `subject` is what messages call the text. */
export function parseYaml(text: string, subject = "it", { uniqueKeys = true } = {}): Document {
  if (text.length > LENGTH_LIMIT) throw new BrokenFile(`${subject} is longer than 100,000 characters`);
  refuseDeepYaml(text);
  const lineCounter = new LineCounter();
  const yaml = parseDocument(text, { lineCounter, uniqueKeys, prettyErrors: false, logLevel: "error" });
  const [error] = yaml.errors;
  if (error !== undefined)
    throw new BrokenFile(`${subject} is not YAML: ${error.message}`, lineCounter.linePos(error.pos[0]).line);
  return documentOf(rootOf(yaml, lineCounter, subject));
}

function rootOf(yaml: Yaml, lineCounter: LineCounter, subject: string): ConfigNode {
  let values = 0;
  const anchors = new Map<Alias, unknown>();
  // Each look-up walks the whole document.
  const resolved = (alias: Alias, line: number): unknown => {
    if (!anchors.has(alias)) anchors.set(alias, alias.resolve(yaml));
    if (anchors.size > ALIAS_LIMIT) throw new BrokenFile(`${subject} holds more than 100 aliases`, line);
    if (anchors.get(alias) !== undefined) return anchors.get(alias);
    throw new BrokenFile(`${subject} is not YAML: *${alias.source} names no anchor`, line);
  };
  const nodeOf = (given: unknown, place: unknown, depth: number): ConfigNode => {
    const line = lineCounter.linePos((isNode(place) && place.range?.[0]) || 0).line;
    if (depth > DEPTH_LIMIT) throw new BrokenFile(TOO_DEEP, line);
    if (++values > VALUE_LIMIT) throw new BrokenFile(`${subject} holds more than 20,000 values`, line);
    const source = isAlias(given) ? resolved(given, line) : given;
    if (isSeq(source)) return { line, value: source.items.map((item) => nodeOf(item, item, depth + 1)) };
    if (isMap(source)) {
      const fields = source.items.map(
        ({ key, value }) => [String(key), nodeOf(value, key, depth + 1)] as const,
      );
      // `<<` brings in the keys of other mappings, of which the first counts.
      const merged = fields.flatMap(([key, node]) =>
        key === "<<" ? [node, ...itemsOf(node)].reverse() : [],
      );
      const own = fields.filter(([key]) => key !== "<<");
      return { line, value: new Map([...merged.flatMap((node) => [...fieldsOf(node)]), ...own]) };
    }
    const value = isScalar(source) ? source.value : null;
    const isPlain = value === null || typeof value === "number" || typeof value === "boolean";
    return { line, value: isPlain ? value : String(value) };
  };
  return nodeOf(yaml.contents, yaml.contents, 0);
}
