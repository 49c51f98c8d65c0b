import { execaSync } from "execa";
import { ProbeError } from "../../../support/errors.js";
import { findTool } from "../../../support/tools.js";

/** A node of shfmt's syntax tree. Its operators are numbers that change between releases, so none is read. */
export interface ShellNode {
  Type?: string;
  Pos: { Offset: number; Line: number };
  End: { Offset: number };
  Value?: string | ShellNode;
  Name?: ShellNode;
  Names?: ShellNode[];
  Dollar?: unknown;
  Parts?: ShellNode[];
  Args?: ShellNode[];
  Assigns?: ShellNode[];
  Exp?: { Word?: ShellNode };
}

export interface Tree {
  /** Each node before those within it, in the order of the source. */
  nodes: ShellNode[];
  sourceOf(node: ShellNode): string;
}

export function parseShell(text: string): Tree {
  const shfmt = findTool("shfmt");
  if (shfmt === undefined) throw new ProbeError("`shfmt` is not on PATH");
  const options = { input: text, reject: false, maxBuffer: 500_000_000 };
  const result = execaSync(shfmt, ["--language-dialect=bash", "--to-json"], options);
  if (result.failed) throw new ProbeError(`shfmt cannot parse it: ${result.stderr || result.message}`);
  const root: ShellNode = JSON.parse(result.stdout);
  // A tree of another shape would name no command, and so pass every script.
  if (root.Type !== "File") throw new ProbeError(`${shfmt} gave a syntax tree of an unknown shape`);
  const bytes = Buffer.from(text);
  return {
    nodes: [...typedNodes(root)],
    sourceOf: ({ Pos, End }) => bytes.toString("utf8", Pos.Offset, End.Offset),
  };
}

function* typedNodes(value: unknown): Generator<ShellNode> {
  if (typeof value !== "object" || value === null) return;
  if ("Type" in value) yield value as ShellNode;
  for (const child of Object.values(value)) yield* typedNodes(child);
}

/** What a word expands to, or undefined where only a run could tell. Without `variables`, none is known. */
export function expansionOf(
  word: ShellNode,
  tree: Tree,
  variables?: Map<string, string | undefined>,
): string | undefined {
  const joined = (parts: ShellNode[] = [], quoted = false): string | undefined => {
    const texts = parts.map((part) => partOf(part, quoted));
    return texts.includes(undefined) ? undefined : texts.join("");
  };
  const partOf = (part: ShellNode, quoted: boolean): string | undefined => {
    const value = typeof part.Value === "string" ? part.Value : "";
    if (part.Type === "DblQuoted") return joined(part.Parts, true);
    if (part.Type === "SglQuoted") return part.Dollar && value.includes("\\") ? undefined : value;
    if (part.Type === "ParamExp") {
      const text = parameterOf(part);
      return quoted || !/\s/.test(text ?? "") ? text : undefined;
    }
    if (part.Type !== "Lit") return undefined;
    if (!quoted && /(?<!\\)(?:[*?]|\{.*,.*\})/.test(value)) return undefined;
    return value.replaceAll("\\\n", "").replace(quoted ? /\\([$`"\\])/g : /\\(.)/g, "$1");
  };
  const parameterOf = (part: ShellNode): string | undefined => {
    const [, bare, braced, operator] = /^\$(?:(\w+)$|\{(\w+)(\}$|:?[-=?]))/.exec(tree.sourceOf(part)) ?? [];
    const name = bare ?? braced;
    if (name === undefined || variables === undefined) return undefined;
    if (variables.has(name) || !/[-=]$/.test(operator ?? "")) return variables.get(name);
    return joined(part.Exp?.Word?.Parts, true);
  };
  const text = joined(word.Parts);
  if (text === undefined || !/^~(?:\/|$)/.test(tree.sourceOf(word))) return text;
  return (variables?.get("HOME") ?? "~") + text.slice(1);
}
