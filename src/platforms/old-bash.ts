// What bash 3.2, the one that a Mac comes with, does not have. From the NEWS of bash 4.0 to 5.2.

import { parse, type SyntaxNode } from "unbash";
import type { Location, StepOf, Trace } from "../model/trace.js";
import { stepsOf } from "../model/trace.js";
import type { Script } from "../source/script.js";
import { argvOf, expandWord, shellNodes } from "../source/shell-words.js";
import { firstWordOf, lineFinder } from "../source/tree.js";
import { attempt } from "../support/errors.js";

/** Something in a script that an old interpreter does not have. */
export interface TooNew {
  at: Location;
  /** As a noun. */
  what: string;
  cure: string;
}

type Novelty = [what: string, cure: string];

/** Each is held against a command's words, up to the first that is no option. */
const COMMANDS: readonly [RegExp, ...Novelty][] = [
  [
    /^(?:mapfile|readarray)\b/,
    "`mapfile`",
    'Read the lines in a loop:\n  while IFS= read -r line; do list+=("$line"); done',
  ],
  [
    /^(?:declare|local|typeset|readonly)(?: -\w+)* -\w*A/,
    "associative arrays",
    "Use a `case`, or two plain arrays.",
  ],
  [
    /^(?:declare|local|typeset)(?: -\w+)* -\w*[nglu]/,
    "`declare` with -n, -g, -l or -u",
    "Use a plain variable.",
  ],
  [
    /^shopt -s .*\b(?:globstar|lastpipe|inherit_errexit)\b/,
    "this option of `shopt`",
    "Use find for `**`, and do without the others.",
  ],
  [/^wait -\w*n/, "`wait -n`", "Wait for each job by its id."],
  [
    /^read(?: -\w+)* -(?:\w*t ?\d*\.\d|[a-z]*N)/,
    "`read` with -N or a fraction of a second",
    "Give `read -t` whole seconds, or read all with `event=$(cat)`.",
  ],
  [/^printf (?:-v \w+ )?.*%\([^)]*\)T/, "`printf '%(…)T'`", "Use `date`."],
];
const VARIABLES = /^(?:EPOCHSECONDS|EPOCHREALTIME|BASHPID|SRANDOM)$/;

function noveltyOf(node: SyntaxNode): Novelty | undefined {
  const written = (sign: string, instead: string): Novelty => [`\`${sign}\``, `Write ${instead}.`];
  switch (node.type) {
    case "Command": {
      const line = argvOf(node)
        .map((word) => expandWord(word).text)
        .join(" ");
      return COMMANDS.find(([pattern]) => pattern.test(line))?.slice(1) as Novelty | undefined;
    }
    case "SimpleExpansion":
      return VARIABLES.test(node.text.slice(1))
        ? written(node.text, "`$(date +%s)`, `$$` or `$RANDOM`")
        : undefined;
    case "ParameterExpansion": {
      const { operation, index, text, parameter } = node;
      if (operation?.type === "CaseModification")
        return written(text, "`tr '[:upper:]' '[:lower:]'`, or `shopt -s nocasematch`");
      if (operation?.type === "Transform") return written(text, "`printf %q`, or `tr`");
      const countsBack = [index, operation?.type === "Slice" ? operation.length : undefined].some((word) =>
        word?.text.trim().startsWith("-"),
      );
      if (countsBack) return written(text, "the place from the start, with the help of the length");
      return VARIABLES.test(parameter) && !operation
        ? written(text, "`$(date +%s)`, `$$` or `$RANDOM`")
        : undefined;
    }
    case "Pipeline":
      return node.operators.includes("|&") ? written("|&", "`2>&1 |`") : undefined;
    case "Redirect":
      if (node.descriptor?.type === "FileDescriptorVariable")
        return written("{name}>", "a descriptor's number, such as `9>`");
      return node.operator === "&>>" ? written("&>>", "`>>FILE 2>&1`") : undefined;
    case "CaseItem":
      return node.terminator?.endsWith("&") ? written(node.terminator, "a second `case`") : undefined;
    case "TestUnary":
      return node.operator === "-v" ? written("[[ -v", "`[[ -n ${name+set} ]]`") : undefined;
    case "Coproc":
      return written("coproc", "a named pipe");
    default:
      return undefined;
  }
}

/** None for a script that asks for bash's version, and so is taken to know. */
export function tooNewForBash(script: Script, traces: readonly Trace[]): TooNew[] {
  const { file, text } = script;
  if (/\$\{?BASH_VERS|\(\( *BASH_VERS/.test(text)) return [];
  const lineOf = lineFinder(text);
  const nodes = attempt(() => shellNodes(parse(text))) ?? [];
  // A builtin that only fails may have a fallback after `||`.
  const tried = nodes.flatMap((node) =>
    node.type === "AndOr" && node.operators[0] === "||" && /^shopt /.test(text.slice(node.pos))
      ? node.commands[0]
      : [],
  );
  const ofSyntax = nodes.flatMap((node) => {
    const [what, cure = ""] = (!tried.includes(node as never) && noveltyOf(node)) || [];
    return what === undefined ? [] : { at: { file, line: lineOf(node.pos) }, what, cure };
  });
  return [...ofSyntax, ...emptyArraysIn(script, nodes, traces)];
}

/** Under `set -u`, bash before 4.4 takes an empty array for one that is not set, and ends there. */
function emptyArraysIn(
  { file, text, lines }: Script,
  nodes: readonly SyntaxNode[],
  traces: readonly Trace[],
): TooNew[] {
  if (!lines.some((line) => /^\s*set (?:-\w+ )*(?:-\w*u|nounset)/.test(line))) return [];
  const lineOf = lineFinder(text);
  const around = ({ pos, end }: SyntaxNode): SyntaxNode[] =>
    nodes.filter((one) => one.pos <= pos && one.end >= end);
  const ranAt = (node: SyntaxNode, steps: readonly StepOf<"ran">[]): number => {
    const { pos, end, type } =
      around(node).findLast(({ type }) => type === "Command" || type === "For") ?? node;
    const isOwn = ({ at, word }: StepOf<"ran">): boolean =>
      at.line >= lineOf(pos) && at.line <= lineOf(end) && word === firstWordOf(text.slice(pos, end));
    // A loop over nothing leaves no line in a trace, but what follows it does.
    const isOfLoop = type === "For" && !text.includes(`\${#${text.slice(node.pos + 2, node.end - 1)}`);
    return steps.findIndex((step) => isOwn(step) || (isOfLoop && step.at.line > lineOf(end)));
  };
  return nodes.flatMap((use) => {
    if (use.type !== "ParameterExpansion" || !/^\$\{\w+\[[@*]\]\}$/.test(use.text)) return [];
    if (around(use).some((one) => one !== use && one.type === "ParameterExpansion")) return [];
    const { parameter: name } = use;
    const isEmptied = (one: SyntaxNode): boolean => one.type === "Assignment" && one.text === `${name}=()`;
    const setters = nodes.filter((one) =>
      one.type === "Assignment" ? one.name === name : one.type === "Word" && one.text === name,
    );
    const isEmpty = (trace: Trace): boolean => {
      const steps = stepsOf(trace, "ran").filter(({ at }) => at.file === file);
      const before = steps.slice(0, Math.max(0, ranAt(use, steps)));
      const ran = setters.filter((one) => ranAt(one, before) !== -1);
      return ran.length > 0 && ran.every(isEmptied);
    };
    const cure = `Write it so that it may be empty:\n  \${${name}[@]+"${use.text}"}`;
    return traces.some(isEmpty)
      ? { at: { file, line: lineOf(use.pos) }, what: "empty arrays under `set -u`", cure }
      : [];
  });
}
