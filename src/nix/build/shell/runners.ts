import { basename } from "node:path";

export interface Word {
  /** Undefined where only a run could tell. */
  text: string | undefined;
  source: string;
  line: number;
}

/** Where the shell looks for a name. `command` passes over functions, and `exec` over builtins too. */
export type Lookup = "anywhere" | "no-function" | "program";

/** What a command goes on to run. */
export type RunTarget =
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
  ["setsid", {}],
  ["stdbuf", { valued: /^(?:-[ioe]|--input|--output|--error)$/ }],
  ["timeout", { valued: /^(?:-v?[ks]|--kill-after|--signal)$/, operands: 1 }],
  ["xargs", { valued: /^(?:-[0oprtx]*[adEILnPs]|--(?:arg-file|delimiter|max-(?:args|procs|chars)))$/ }],
]);
const SHELL = /^(?:ba|da)?sh$/;
const INTERPRETER = /^(?:zsh|fish|node|python[\d.]*|ruby|perl)$/;

export function whatIsRunBy(program: string, args: Word[]): RunTarget[] {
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

function commandAfter(
  { valued, inert, operands = 0, lookup = "program" }: Runner,
  args: Word[],
): RunTarget[] {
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
