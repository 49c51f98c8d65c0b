import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { BrokenFile, DEPTH_LIMIT, type Document, fieldsOf, itemsOf, type Node, TOO_DEEP } from "./node.js";

const table = (): Node => ({ line: 0, value: new Map() });

export function parseToml(text: string): Document {
  const root = table();
  try {
    for (const item of parseTOML(text, { tomlVersion: "1.1" }).body[0].body) add(root, item, 0);
  } catch (error) {
    if (error instanceof ParseError)
      throw new BrokenFile(`it is not TOML: ${error.message}`, error.lineNumber);
    // The parser puts each level, and each character of a value, on the stack.
    if (error instanceof RangeError) throw new BrokenFile("it is nested too deep, or holds too long a value");
    throw error;
  }
  return { root: withLines(root), liberties: new Map(), repeats: [] };
}

function add(parent: Node, item: AST.TOMLTable | AST.TOMLKeyValue, depth: number): void {
  const isTable = item.type === "TOMLTable";
  const path: (string | number)[] = isTable ? item.resolvedKey : getStaticTOMLValue(item.key);
  if (depth + path.length > DEPTH_LIMIT) throw new BrokenFile(TOO_DEEP, item.loc.start.line);
  const node = path.reduce(childOf, parent);
  fill(node, isTable ? item : item.value, isTable ? 0 : item.loc.start.line, depth + path.length);
}

function fill(node: Node, item: AST.TOMLTable | AST.TOMLContentNode, line: number, depth: number): Node {
  if (depth > DEPTH_LIMIT) throw new BrokenFile(TOO_DEEP, item.loc.start.line);
  node.line = line;
  if (item.type === "TOMLValue") node.value = item.value instanceof Date ? String(item.value) : item.value;
  else if (item.type === "TOMLArray")
    node.value = item.elements.map((one) => fill(table(), one, "body" in one ? 0 : line, depth + 1));
  else for (const pair of item.body) add(node, pair, depth);
  return node;
}

/** Makes it, if it is new. A number is a place in a list of tables. */
function childOf(parent: Node, step: string | number): Node {
  if (typeof step === "number") {
    parent.value = itemsOf(parent);
    parent.value[step] ??= table();
    return parent.value[step];
  }
  const child = fieldsOf(parent).get(step) ?? table();
  fieldsOf(parent).set(step, child);
  return child;
}

/** A table that no key is assigned to takes the line of its first value. */
function withLines(node: Node): Node {
  const [first] = [...fieldsOf(node).values(), ...itemsOf(node)].map(withLines);
  node.line ||= first?.line ?? 1;
  return node;
}
