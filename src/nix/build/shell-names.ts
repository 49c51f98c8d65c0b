import { readFileSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { execaSync } from "execa";
import { type Assignment, type CommandArgument, forEachChild, parse, type SyntaxNode } from "unbash";
import { PROLOGUE_PROGRAM } from "../../hook/target.js";
import { argvOf, expandWord } from "../../source/shell-words.js";
import { lineFinder } from "../../source/tree.js";
import { ProbeError } from "../../support/errors.js";
import { findProgram, isFile } from "../../support/files.js";
import { requireTool } from "../../support/host.js";

/** A command, a file that is run or sourced, or code that is only known at run time. */
export interface Name extends Word {
  use: Lookup | "file" | "code";
}

/**
 * What shell code runs, other than its own functions. With `variables`, words are expanded as far as
 * those and the code's plain assignments allow.
 */
export function namesIn(code: string, variables?: Readonly<Record<string, string>>): Name[] {
  const known = variables && new Map<string, string | undefined>(Object.entries(variables));
  const names: Name[] = [];
  const functions = new Set<string>();
  const sourced = new Set<string>();

  // What is found in a string or a sourced file is told at the line that brings it in.
  const read = (text: string, outerLine?: number, functionsOnly = false): void => {
    const lineOf = lineFinder(text);
    const visit = (node: SyntaxNode, line?: number): void => {
      const [error] = (node.type === "Script" && node.errors) || [];
      if (error)
        throw new ProbeError(`it is not valid shell: ${error.message} (line ${line ?? lineOf(error.pos)})`);
      if (node.type === "Function") functions.add(node.name.value);
      if (node.type === "Command" && !functionsOnly) {
        const words = argvOf(node).map((word) => wordOf(word, line ?? lineOf(word.pos)));
        call(words, "anywhere");
        // Before a program, an assignment is only for that program.
        for (const part of node.name ? node.args : node.prefix) if (part.type === "Assignment") assign(part);
      }
      // Within backticks that hold escapes, positions count from the backtick.
      const inner = node.type === "CommandExpansion" && node.script?.source ? lineOf(node.pos) : undefined;
      forEachChild(node, (child) => visit(child, line ?? inner));
    };
    visit(parse(text), outerLine);
  };
  const textOf = (word: CommandArgument): string | undefined => {
    const { text, isExact } = expandWord(word, known);
    return isExact ? text : undefined;
  };
  const wordOf = (word: CommandArgument, line: number) => ({ text: textOf(word), source: word.text, line });

  const assign = ({ name, value, append }: Assignment): void => {
    known?.set(name, value.type === "Word" && !append ? textOf(value) : undefined);
  };
  const call = ([first, ...args]: Word[], use: Lookup): void => {
    if (first === undefined) return;
    names.push({ ...first, use });
    for (const next of first.text === undefined ? [] : whatIsRunBy(first.text, args)) {
      if (next.kind === "command") call(next.words, next.lookup);
      else if (next.kind !== "code") bringIn(next.word, next.kind === "sourced");
      else if (next.word.text === undefined) names.push({ ...next.word, use: "code" });
      else read(next.word.text, next.word.line);
    }
  };

  const bringIn = (word: Word, isSourced: boolean): void => {
    names.push({ ...word, use: "file" });
    const { text: path = "" } = word;
    if (!isSourced || !isAbsolute(path) || !isFile(path) || sourced.has(path)) return;
    sourced.add(path);
    // A command line answers for the files that it names, and not for what is in them.
    read(readFileSync(path, "utf8"), word.line, variables !== undefined);
  };

  read(code);
  return names.filter(({ text, use }) => !(use === "anywhere" && text !== undefined && functions.has(text)));
}

export interface Word {
  /** Undefined where only a run could tell. */
  text: string | undefined;
  source: string;
  line: number;
}

/** Where the shell looks for a name. `command` passes over functions, and `exec` over builtins too. */
type Lookup = "anywhere" | "no-function" | "program";

/** What a command goes on to run. */
type RunTarget =
  { kind: "command"; words: Word[]; lookup: Lookup } | { kind: "code" | "sourced" | "script"; word: Word };

interface Runner {
  /** The options whose value is the next word. */
  valued?: RegExp;
  /** With one of these it runs nothing that it names. */
  inert?: RegExp;
  /** How many operands come before the command. */
  operands?: number;
  lookup?: Lookup;
}

const RUNNERS = new Map<string, Runner>([
  ["builtin", { lookup: "no-function" }],
  ["command", { lookup: "no-function", inert: /^-\w*[vV]/ }],
  ["env", { valued: /^(?:-[i0v]*[uCa]|--unset|--chdir|--argv0)$/, inert: /^(?:-[i0v]*S|--split-string)/ }],
  ["exec", { valued: /^-[cl]*a$/ }],
  ["nice", { valued: /^(?:-n|--adjustment)$/ }],
  ["nohup", {}],
  [PROLOGUE_PROGRAM, {}],
  ["setsid", {}],
  ["stdbuf", { valued: /^(?:-[ioe]|--input|--output|--error)$/ }],
  ["timeout", { valued: /^(?:-v?[ks]|--kill-after|--signal)$/, operands: 1 }],
  ["xargs", { valued: /^(?:-[0oprtx]*[adEILnPs]|--(?:arg-file|delimiter|max-(?:args|procs|chars)))$/ }],
]);
const SHELL = /^(?:ba|da)?sh$/;
const INTERPRETER = /^(?:zsh|fish|node|python[\d.]*|ruby|perl)$/;

function whatIsRunBy(program: string, args: Word[]): RunTarget[] {
  const name = basename(program);
  const runner = RUNNERS.get(name);
  if (runner !== undefined) return commandAfter(runner, args);
  if (name === "find") {
    const starts = args.flatMap(({ text = "" }, index) => (/^-(?:exec|ok)(?:dir)?$/.test(text) ? index : []));
    return starts
      .filter((index) => args[index + 1]?.text !== "{}")
      .map((index) => ({ kind: "command", words: args.slice(index + 1), lookup: "program" }));
  }
  const [first, second] = args[0]?.text === "--" ? args.slice(1) : args;
  if (first === undefined) return [];
  const isOption = first.text?.startsWith("-") === true;
  if (program === "source" || program === ".") return [{ kind: "sourced", word: first }];
  if (program === "trap") return second === undefined || isOption ? [] : [{ kind: "code", word: first }];
  if (program === "eval") return [{ kind: "code", word: joined(first, args) }];
  if (SHELL.test(name)) return shellOperand(args);
  if (!INTERPRETER.test(name)) return [];
  // Which options take a value differs, so after one, a script is known only by its extension.
  const script = isOption
    ? args.find(({ text = "" }) => /^\S*\/\S*\.(?:[cm]?[jt]s|py|rb|pl)$/.test(text))
    : first;
  return script === undefined ? [] : [{ kind: "script", word: script }];
}

function commandAfter(runner: Runner, args: Word[]): RunTarget[] {
  const { valued, inert, operands = 0, lookup = "program" } = runner;
  let index = 0;
  for (let word = args[0]; word !== undefined; word = args[index]) {
    const text = word.text ?? word.source.replace(/^"/, "");
    if (inert?.test(text)) return [];
    if (!/^(?:-|\w+=)/.test(text)) break;
    index += valued?.test(text) ? 2 : 1;
  }
  return [{ kind: "command", words: args.slice(index + operands), lookup }];
}

function shellOperand(args: Word[]): RunTarget[] {
  const isOption = (word: Word | undefined, pattern: RegExp): boolean => pattern.test(word?.text ?? "");
  const at = args.findIndex(
    (word, index) => !isOption(word, /^[-+]/) && !isOption(args[index - 1], /^[-+]\w*o$/i),
  );
  const word = args[at];
  const has = (letter: string): boolean =>
    args.slice(0, at).some((option) => isOption(option, new RegExp(`^-[a-z]*${letter}[a-z]*$`)));
  return word === undefined || has("s") ? [] : [{ kind: has("c") ? "code" : "script", word }];
}

function joined({ line }: Word, words: Word[]): Word {
  const texts = words.map(({ text }) => text);
  const source = words.map((word) => word.source).join(" ");
  return { line, source, text: texts.includes(undefined) ? undefined : texts.join(" ") };
}

let builtins: Set<string> | undefined;

export function isBuiltin({ text, use }: Name): boolean {
  if (text === undefined || (use !== "anywhere" && use !== "no-function")) return false;
  builtins ??= listBuiltins();
  return builtins.has(text);
}

// nixpkgs' small bash has no `compgen`.
function listBuiltins(): Set<string> {
  const { stdout } = execaSync(requireTool("bash"), ["--norc", "-c", "enable -a"], { stdin: "ignore" });
  return new Set(stdout.split("\n").map((line) => line.replace("enable ", "")));
}

/** The path that a name stands for: itself if it is one, else what `searchPath` holds. */
export function pathOf(text: string, { use }: Name, searchPath: string): string | undefined {
  if (text.includes("/")) return text;
  return findProgram(text, searchPath) ?? (use === "file" ? text : undefined);
}
