// What Python 3.9, the one that a Mac comes with, does not have. From the "What's New" of Python 3.10 to 3.13.

import type { SyntaxNode } from "@lezer/common";
import { partsOf, syntaxOf } from "../source/program-tree.js";
import type { Script } from "../source/script.js";
import { nodeTexts, sitesIn } from "../source/script.js";
import { lineFinder } from "../source/tree.js";
import { attempt } from "../support/errors.js";
import type { TooNew } from "./old-bash.js";

const NEWER_NAMES = new Set(
  `tomllib datetime.UTC enum.StrEnum itertools.pairwise itertools.batched contextlib.chdir hashlib.file_digest
  asyncio.TaskGroup asyncio.timeout types.NoneType typing.Self typing.TypeAlias typing.TypeGuard typing.ParamSpec
  typing.Never typing.NotRequired typing.Required typing.LiteralString typing.assert_never typing.override`.split(
    /\s+/,
  ),
);
const NEWER_KEYWORDS = /^(?:zip strict|(?:dataclasses\.)?dataclass (?:slots|kw_only))$/;
export const OLDER_FORM = "Write it as Python 3.9 has it, or have a runner such as uv pin a newer one.";

/** By its source alone. What stands in a `try`, or in a script that asks for Python's version, is taken to be looked after. */
export function tooNewForPython(script: Script): TooNew[] {
  const { file, text } = script;
  if (text.includes("version_info")) return [];
  const lineOf = lineFinder(text);
  const textOf = (node: SyntaxNode | null): string => text.slice(node?.from ?? 0, node?.to ?? 0);
  const isLazy = nodeTexts([script], "import").includes("__future__.annotations");
  const found: TooNew[] = [];
  const add = (node: SyntaxNode, what: string, cure = OLDER_FORM): unknown =>
    found.push({ at: { file, line: lineOf(node.from) }, what, cure });
  const visit = (node: SyntaxNode, isTried: boolean, isEvaluated: boolean): void => {
    const { name, parent } = node;
    const parts = partsOf(node);
    if (name === "MatchStatement") add(node, "`match`");
    if (name === "TypeDefinition" || name === "TypeParamList") add(node, "`type` statements and parameters");
    if (
      name === "BinaryExpression" &&
      isEvaluated &&
      textOf(parts[1] ?? null) === "|" &&
      parts[0]?.name !== "Number"
    )
      add(
        node,
        `\`${textOf(node)}\` as a type`,
        "Start the file with:\n  from __future__ import annotations",
      );
    const names =
      name === "ImportStatement"
        ? sitesIn([script], "import").flatMap((site) =>
            site.node.line === lineOf(node.from) ? site.node.text : [],
          )
        : name === "MemberExpression"
          ? [textOf(node)]
          : [];
    for (const one of isTried ? [] : names.filter((one) => NEWER_NAMES.has(one))) add(node, `\`${one}\``);
    const keyword = `${textOf(parent?.prevSibling ?? null)} ${textOf(node)}`;
    if (parent?.name === "ArgList" && NEWER_KEYWORDS.test(keyword) && textOf(node.nextSibling) === "=")
      add(node, `\`${keyword.replace(" ", "(")}=…)\``);
    // A local variable's annotation is never worked out.
    const isLocal = parent?.name === "AssignStatement" && ownerOf(parent)?.name === "FunctionDefinition";
    const opensType =
      name === "TypeDef"
        ? !isLazy && !isLocal
        : name === "ArgList" && textOf(node.prevSibling) === "isinstance";
    for (const part of parts)
      visit(
        part,
        isTried || name === "TryStatement",
        isEvaluated || (opensType && (name === "TypeDef" || part === parts.at(-2))),
      );
  };
  attempt(() => visit(syntaxOf("python", text).topNode, false, false));
  return found;
}

const ownerOf = ({ parent }: SyntaxNode): SyntaxNode | null =>
  parent === null || parent.name.endsWith("Definition") ? parent : ownerOf(parent);
