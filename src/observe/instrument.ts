// Puts calls of tracers/node.tracer.cjs into JavaScript and TypeScript. Every line keeps its number.

import type { SyntaxNode } from "@lezer/common";
import { isStatement, partsOf, syntaxOf } from "../source/program-tree.js";
import type { Script } from "../source/script.js";
import { firstWordOf, lineFinder } from "../source/tree.js";
import { attempt } from "../support/errors.js";
import { oncePer } from "../support/maps.js";

const COMPARES = /^(?:[=!]==?|>=?|in)$/;
const HOLDS_STATEMENTS = /^(?:Script|Block|SwitchBody)$/;
const HOLDS_NO_STATEMENT = /Spec$|Declaration$|^LabeledStatement$/;

/** Undefined where the parser does not understand all of it. */
export const instrumented = oncePer(({ path = "", text }: Script): string | undefined => {
  const lineOf = lineFinder(text);
  const textOf = ({ from, to }: SyntaxNode): string => text.slice(from, to);
  const probe = (name: string, at: SyntaxNode, ...args: string[]): string =>
    ` _hookproof_.${name}(${[JSON.stringify(path), lineOf(at.from), ...args].join(", ")})`;

  function render(node: SyntaxNode): string {
    if (node.type.isError) throw new SyntaxError();
    const parts = partsOf(node);
    const texts = parts.map((part, index) => probed(render(part), part, index, parts, node));
    const [left, operator = "", right] = texts;
    const gapBefore = (index: number): string =>
      text.slice(parts[index - 1]?.to ?? node.from, parts[index]?.from ?? node.to);
    if (node.name === "BinaryExpression" && COMPARES.test(operator))
      return probe("compare", node, `"${operator}"`, left + gapBefore(1), gapBefore(2) + right);
    return texts.map((part, index) => gapBefore(index) + part).join("") + gapBefore(parts.length);
  }

  function probed(
    code: string,
    node: SyntaxNode,
    index: number,
    parts: SyntaxNode[],
    parent: SyntaxNode,
  ): string {
    const [first = node] = parts;
    const [before, after] = [parts[index - 1]?.name, parts[index + 1]?.name];
    if (isStatement(node) && !HOLDS_NO_STATEMENT.test(parent.name) && node.firstChild?.name !== "String") {
      const both = `;${probe("ran", node, `"${firstWordOf(textOf(node))}"`)};${code}`;
      return HOLDS_STATEMENTS.test(parent.name) ? both : `{${both}}`;
    }
    if (
      parent.name === "ExpressionStatement" &&
      /^(?:await )?\w+\(/.test(textOf(node)) &&
      node.firstChild?.name.match(/^(?:VariableName|await)$/)
    )
      return probe("unused", node, code);
    const isTested =
      before === "LogicOp" ||
      (parent.name === "ParenthesizedExpression" && parent.parent?.name === "IfStatement");
    if (node.name === "CallExpression" && isTested && parent.name !== "BinaryExpression")
      return probe("tested", node, code);
    if (parent.name === "ArgList" && after === ")" && (before === "(" || before === ",")) {
      const callee = parent.prevSibling === null ? "" : textOf(parent.prevSibling);
      if (callee.endsWith(".forEach") && code.endsWith("}")) return probe("each", node, code);
      return probe(callee.endsWith(".catch") ? "handler" : "argument", node, code);
    }
    if (parent.name === "MemberExpression" && before === "[" && first.name === "VariableName")
      return probe("key", node, `(${code})`, textOf(first));
    if (parent.name === "SwitchStatement" && before === "switch") return `(${probe("subject", node, code)})`;
    if (parent.name === "CaseLabel" && before === "case") return probe("label", node, code);
    if (parent.name !== "CatchClause" || node.name !== "Block") return code;
    const [name] = parent.getChildren("VariableDefinition").map(textOf);
    if (name === undefined && before !== "catch") return code;
    return `${name ? "" : "(_error_)"}{${probe("caught", node, name ?? "_error_")};${code.slice(1)}`;
  }

  return attempt(() => render(syntaxOf("node", text).topNode));
});
