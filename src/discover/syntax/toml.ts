import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { BrokenFile, DEPTH_LIMIT, type Document, fieldsOf, itemsOf, type Node, TOO_DEEP } from "./node.js";

type Path = readonly (string | number)[];

export function parseToml(text: string): Document {
  const root: Node = { line: 0, value: new Map() };
  const add = (
    path: Path,
    item: AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode,
    line: number,
  ): void => {
    if (item.type === "TOMLKeyValue") {
      const keys = item.key.keys.map((key) => (key.type === "TOMLBare" ? key.name : key.value));
      add([...path, ...keys], item.value, item.loc.start.line);
    } else if (path.length > DEPTH_LIMIT) throw new BrokenFile(TOO_DEEP, item.loc.start.line);
    else if (item.type === "TOMLValue") {
      Object.assign(nodeAt(root, path), {
        line,
        value: item.value instanceof Date ? String(item.value) : item.value,
      });
    } else if (item.type === "TOMLArray") {
      Object.assign(nodeAt(root, path), { line, value: [] });
      for (const [index, element] of item.elements.entries())
        add([...path, index], element, element.type === "TOMLInlineTable" ? 0 : line);
    } else {
      nodeAt(root, path).line = line;
      for (const pair of item.body) add(path, pair, 0);
    }
  };
  try {
    for (const item of parseTOML(text, { tomlVersion: "1.1" }).body[0].body)
      add(item.type === "TOMLTable" ? item.resolvedKey : [], item, 0);
  } catch (error) {
    throw error instanceof ParseError
      ? new BrokenFile(`it is not TOML: ${error.message}`, error.lineNumber)
      : error;
  }
  return { root: withLines(root), liberties: new Map(), repeats: [] };
}

/** Makes the tables and lists on the way. */
function nodeAt(root: Node, path: Path): Node {
  return path.reduce<Node>((parent, step) => {
    if (typeof step === "number" && !Array.isArray(parent.value)) parent.value = [];
    const { value } = parent;
    const child = (value instanceof Map ? value.get(`${step}`) : itemsOf(parent)[+step]) ?? {
      line: 0,
      value: new Map(),
    };
    if (value instanceof Map) value.set(`${step}`, child);
    else itemsOf(parent)[+step] = child;
    return child;
  }, root);
}

/** A table that no key is assigned to takes the line of its first value. */
function withLines(node: Node): Node {
  const [first] = [...fieldsOf(node).values(), ...itemsOf(node)].map(withLines);
  node.line ||= first?.line ?? 1;
  return node;
}
