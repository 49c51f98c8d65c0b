// What the arguments of grep, awk, sed and jq say about the comparisons that they make.

import { basename, join, resolve } from "node:path";
import { PROLOGUE_PROGRAM } from "../hook/target.js";
import type { Location, Syntax, TraceStep } from "../model/trace.js";
import { matches } from "../source/patterns.js";
import type { Script } from "../source/script.js";
import { tryParseJson } from "../support/json.js";
import { fairSample } from "../support/maps.js";
import { regexQuote } from "../support/text.js";

/** What a log's reader needs to know of the run. */
export interface RunContext {
  scripts: readonly Script[];
  functions: ReadonlySet<string>;
  cwd: string;
  has(path: string): boolean;
  /** Empty for a file that the hook could not see. */
  linesOf(path: string): string[];
}

/** They start the program that is named after them. */
const LAUNCHER =
  /^(?:command|builtin|exec|env|timeout|xargs|nohup|nice|time|type|which|hash|\w+=.*|-.*|\d+[sm]?|\{\})$/s;
/** With one of these before it, a program is only looked for. */
export const LOOKS_UP = /^(?:-[vV]|type|which|hash)$/;
const MOST_PATTERNS = 300;
const SLASHED = /(?:^|[\s;{(!~&|]|\bm)\/((?:[^/\\\n]|\\.)+)\//g;
const AWK_FIELD = /\$[1-9] *(?:== *"([^"]+)"|~ *\/((?:[^/\\]|\\.)+)\/)/g;
const JQ_TEST = /(test|match|contains|startswith|endswith|[=!]=|IN|index)[ (]*("(?:[^"\\]|\\.)*")/g;
const JQ_STRING = /()("(?:[^"\\]|\\.)*")/g;
const JQ_PATH = /(?<![\w)\]?$"/])(?:\.[A-Za-z_]\w*\??)+/g;
const JQ_SYNTAXES: Readonly<Record<string, Syntax>> = {
  test: "regex",
  match: "regex",
  startswith: "prefix",
  endswith: "suffix",
};

export function withoutLaunchers(words: readonly string[]): string[] {
  const start = words.findIndex((word) => !LAUNCHER.test(word) && basename(word) !== PROLOGUE_PROGRAM);
  return start === -1 ? [] : words.slice(start);
}

/** `notes` are the status and the stdin, where the tracer has them. */
export function stepsOfTool(
  at: Location,
  all: readonly string[],
  notes: readonly string[],
  around: RunContext,
): TraceStep[] {
  const isGitGrep = all[0] === "git" && all[1] === "grep";
  const [program = "", ...args] = withoutLaunchers(isGitGrep ? all.slice(1) : all);
  const name = basename(program);
  const [status = "0", input] = notes;
  const absent = args
    .map((arg) => resolve(around.cwd, arg))
    .find((file, index) => /^-\w*f$/.test(args[index - 1] ?? "") && !around.has(file));
  // For both, 1 is an answer. grep also gives 2 for a file that is not there, and jq 4 for no output.
  const hasFailed =
    name === "jq" ? /^[235]$/.test(status) : status === "2" && input !== undefined && absent === undefined;
  const outcome: TraceStep[] = hasFailed ? [{ kind: "failed", at, error: `${name} exits ${status}` }] : [];
  const path = resolve(around.cwd, args.at(-1) ?? "");
  const readsFile =
    /^(?:cat|head|tail|wc|source|\.)$/.test(name) ||
    (/grep$|^jq$/.test(name) && input === undefined && args.filter((arg) => !arg.startsWith("-")).length > 1);
  if (readsFile && /^[\w/][\w./-]*[./]\w+$|^\.[\w-]*\//.test(args.at(-1) ?? ""))
    outcome.push({ kind: "touched", at, path, isAbsent: !around.has(path) });
  if (name.endsWith("grep") && absent !== undefined)
    outcome.push({ kind: "touched", at, path: absent, isAbsent: true });
  // A search of a folder reads any file there.
  if (name.endsWith("grep") && args.some((arg) => /^-\w*[rR]/.test(arg))) {
    const ending = args.map((arg) => /^--include=\*(\.\w+)$/.exec(arg)?.[1]).find(Boolean) ?? ".txt";
    outcome.push({ kind: "touched", at, path: join(path, `any${ending}`), isAbsent: true });
  }
  if (/^(?:[ef]?grep|rg)$/.test(name)) return [...ofGrep(at, name, args, notes, around), ...outcome];
  const codes = args.map((arg, index) =>
    /^-\w*f$|^--from-file$/.test(args[index - 1] ?? "")
      ? around.linesOf(resolve(around.cwd, arg)).join("\n")
      : arg,
  );
  if (name === "jq") return [...codes.flatMap((filter) => ofJq(at, filter)), ...outcome];
  if (name === "git") return patternsOfGit(at, args);
  if (!/^(?:[gm]?awk|sed|perl|ruby)$/.test(name)) return outcome;
  const inCode = codes
    .flatMap((code) => code.split("\n"))
    .flatMap((line) => (name.endsWith("awk") ? patternsOfAwk(line) : slashedIn(line)))
    .map((pattern) => ({ at, pattern, ignoresCase: args.some((code) => code.includes("IGNORECASE")) }));
  const inFiles = name.endsWith("awk") ? codes.flatMap((file) => entriesOf(file, around, /\t+/)) : [];
  const hasList = inFiles.length > 0 && args.some((arg) => /^\/[^\n]*\.\w+$/.test(arg));
  return [...(hasList ? [] : inCode), ...inFiles].map((one) => ({
    kind: "compared",
    syntax: name === "sed" && !args.some((arg) => /^-\w*[Er]/.test(arg)) ? "basic" : "regex",
    ...one,
  }));
}

export function patternsOfGit(at: Location, args: readonly string[]): TraceStep[] {
  return args.flatMap((arg, index): TraceStep | [] => {
    const pattern = args[index - 1] === "--grep" ? arg : /^--grep=(.+)/s.exec(arg)?.[1];
    if (pattern !== undefined)
      return { kind: "compared", at, pattern, syntax: args.includes("-E") ? "regex" : "basic" };
    return arg.includes("*") ? { kind: "compared", at, pattern: arg, syntax: "glob" } : [];
  });
}

const slashedIn = (code: string): string[] => [...code.matchAll(SLASHED)].map(([, pattern = ""]) => pattern);

/** What a line asks of its fields, such as `$1 ~ /^pip/ && $2 == "install"`, is one pattern. */
function patternsOfAwk(line: string): string[] {
  const fields = [...line.matchAll(AWK_FIELD)].map(([, text, regex = ""]) =>
    text === undefined ? `(${regex.replace(/^\^|\$$/g, "")})` : regexQuote(text),
  );
  return fields.length > 0 ? (line.includes("||") ? fields : [fields.join(" ")]) : slashedIn(line);
}

function entriesOf(file: string, { cwd, linesOf }: RunContext, separator = /\n/) {
  const path = resolve(cwd, file);
  return linesOf(path).flatMap((text, index) =>
    /^\s*(?:#|$)/.test(text)
      ? []
      : text.split(separator).map((pattern) => ({ at: { file: path, line: index + 1 }, pattern })),
  );
}

function ofGrep(
  at: Location,
  name: string,
  args: string[],
  [status, input]: readonly string[],
  around: RunContext,
): TraceStep[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const isFlag = (index: number): boolean => index <= end && /^-[\w=-]+$/.test(args[index] ?? "");
  const flags = args.filter((flag, index) => isFlag(index) && !flag.startsWith("--")).join("");
  const valuesOf = (option: RegExp): string[] =>
    args.filter((_, index) => isFlag(index - 1) && option.test(args[index - 1] ?? ""));
  const named = [
    ...valuesOf(/^-\w*e$/).map((pattern) => ({ at, pattern })),
    ...valuesOf(/^-\w*f$/).flatMap((file) => entriesOf(file, around)),
  ];
  const first = args.find((arg, index) => !isFlag(index) && !valuesOf(/^-\w*[mABCf]$/).includes(arg)) ?? "";
  const patterns = named.length > 0 ? named : first.split("\n").map((pattern) => ({ at, pattern }));
  const dialect = name === "grep" && !/[EP]/.test(flags) ? "basic" : "regex";
  const syntax = name === "fgrep" || flags.includes("F") ? "part" : dialect;
  const subject = input?.replace(/\n$/, "");
  return fairSample(patterns, MOST_PATTERNS).map((one) => {
    const pattern = { ...one, syntax, ignoresCase: flags.includes("i") } as const;
    const isAlone = patterns.length === 1 && !flags.includes("v") && status !== undefined;
    if (isAlone) return { kind: "compared", ...pattern, subject, result: status === "0" };
    const result = subject === undefined ? undefined : matches(pattern, subject);
    return { kind: "compared", ...pattern, subject, result };
  });
}

function ofJq(at: Location, filter: string): TraceStep[] {
  const fields = (filter.match(JQ_PATH) ?? []).map((path) => path.replaceAll("?", "").split(".").slice(1));
  // Where a pattern comes in a variable, any string may be one.
  const tests = [...filter.matchAll(/(?:test|match) *\(\s*[$.]/.test(filter) ? JQ_STRING : JQ_TEST)].map(
    ([, test = "", text = ""]): TraceStep => {
      const syntax = JQ_SYNTAXES[test || "test"] ?? "part";
      return { kind: "compared", at, syntax, pattern: String(tryParseJson(text) ?? "") };
    },
  );
  return [...fields.map((field): TraceStep => ({ kind: "read", at, field })), ...tests];
}
