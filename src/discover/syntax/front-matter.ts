import {
  type Alias,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  parseDocument,
  type Document as Yaml,
} from "yaml";
import { isNearMiss } from "../../support/nearest-name.js";
import { BrokenFile, DEPTH_LIMIT, type Document, HANDLER_KEYS, type Node, TOO_DEEP } from "./node.js";

/** Aliases can make a few lines stand for billions of values. */
const VALUE_LIMIT = 20_000;
const ALIAS_LIMIT = 100;
/** The parser takes its time over deep nesting and long maps, and real front matter is a few lines. */
const LENGTH_LIMIT = 100_000;
const HANDLER = new RegExp(`\\b(?:${HANDLER_KEYS.join("|")})["']?:`);

/** The YAML between the two `---` lines that `text` consists of. */
export function parseFrontMatter(text: string): Document {
  if (text.length > LENGTH_LIMIT) throw new BrokenFile("its front matter is longer than 100,000 characters");
  const lines = text.trimEnd().split(/\r?\n/).slice(0, -1).with(0, "");
  try {
    return parseYaml(lines);
  } catch {
    // Agents accept a description such as "Use when: ...", which is not YAML.
    return parseYaml(onlyHooks(lines));
  }
}

/** Whether front matter needs parsing: it has the key "hooks", or handlers under a misspelling of it. */
export function mentionsHooks(text: string): boolean {
  const lines = text.split("\n");
  return lines.some((line) => keyOf(line) === "hooks") || lineOfHooks(lines) !== undefined;
}

/** The line of the key that holds handlers, in text that may not be YAML. */
export function lineOfHooks(lines: readonly string[]): number | undefined {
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

/** parseDocument recurses, and V8 aborts if it compiles a regular expression with the stack full. */
function refuseDeepYaml(text: string): void {
  let line = 1;
  const parser = new Parser(() => line++);
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > 2 * DEPTH_LIMIT) throw new BrokenFile(TOO_DEEP, line);
  }
}

function parseYaml(lines: readonly string[]): Document {
  const text = `${lines.join("\n")}\n`;
  refuseDeepYaml(text);
  const lineCounter = new LineCounter();
  const yaml = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    logLevel: "error",
  });
  const [error] = yaml.errors;
  if (error !== undefined)
    throw new BrokenFile(
      `its front matter is not YAML: ${error.message}`,
      lineCounter.linePos(error.pos[0]).line,
    );
  return { root: rootOf(yaml, lineCounter), liberties: new Map(), repeats: [] };
}

function rootOf(yaml: Yaml, lineCounter: LineCounter): Node {
  let values = 0;
  const anchors = new Map<Alias, unknown>();
  // Each look-up walks the whole document.
  const resolved = (alias: Alias, line: number): unknown => {
    if (!anchors.has(alias)) anchors.set(alias, alias.resolve(yaml));
    if (anchors.size > ALIAS_LIMIT)
      throw new BrokenFile("its front matter holds more than 100 aliases", line);
    if (anchors.get(alias) !== undefined) return anchors.get(alias);
    throw new BrokenFile(`its front matter is not YAML: *${alias.source} names no anchor`, line);
  };
  const nodeOf = (given: unknown, place: unknown, depth: number): Node => {
    const line = lineCounter.linePos((isNode(place) && place.range?.[0]) || 0).line;
    if (depth > DEPTH_LIMIT) throw new BrokenFile(TOO_DEEP, line);
    if (++values > VALUE_LIMIT) throw new BrokenFile("its front matter holds more than 20,000 values", line);
    const source = isAlias(given) ? resolved(given, line) : given;
    if (isSeq(source)) return { line, value: source.items.map((item) => nodeOf(item, item, depth + 1)) };
    if (isMap(source)) {
      const fields = source.items.map(
        ({ key, value }) => [String(key), nodeOf(value, key, depth + 1)] as const,
      );
      return { line, value: new Map(fields) };
    }
    const value = isScalar(source) ? source.value : null;
    const isPlain = value === null || typeof value === "number" || typeof value === "boolean";
    return { line, value: isPlain ? value : String(value) };
  };
  return nodeOf(yaml.contents, yaml.contents, 0);
}
