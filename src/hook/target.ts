import { basename, extname, isAbsolute, resolve } from "node:path";
import { parse } from "unbash";
import type { FoundHook } from "../model/discovery.js";
import type { Origin } from "../model/report.js";
import { check } from "../model/validate.js";
import { shellWords } from "../source/shell-words.js";
import { ProbeError } from "../support/errors.js";
import { findProgram, isExecutableFile, isFile, SCRIPT_EXTENSION } from "../support/files.js";
import { type Environment, requireTool } from "../support/host.js";
import { entryOf, withTexts } from "../support/json.js";
import { shellLine } from "../support/shell.js";
import { huskyLineOf, isHuskyFile } from "./husky.js";
import { readShebang } from "./shebang.js";

/** A hook: its path, its path and arguments, or a command line for a shell. */
export type Hook = string | readonly string[] | { shell: string };

export interface Target {
  /** As the user or the config wrote it. */
  command: string;
  launch:
    | {
        kind: "exec";
        argv: readonly string[];
        /** How many of the first words stand in for the script's #! line. */
        interpreterWords?: number;
      }
    | {
        kind: "shell";
        line: string;
        /** What is run, where `wrapConfig` has put the line behind the prologue. */
        whole?: string;
      };
  /** `${NAME}` in `argv` stands for one of the caller's variables. */
  placeholders?: boolean;
  /** The folder that the command's relative paths start from. */
  base: string;
  /** The real project folder. Without one, each trial gets an empty one. */
  project?: string;
  /** Where the hook runs, if not in the project. */
  cwd?: string;
  pluginRoot?: string;
  /** The config line that registers it. */
  origin?: Origin;
}

export function isScript(path: string): boolean {
  if (!isFile(path)) return false;
  // husky's files need neither a #! line nor a run bit.
  if (isHuskyFile(path)) return true;
  return SCRIPT_EXTENSION.test(extname(path)) || isExecutableFile(path) || readShebang(path) !== undefined;
}

export function targetOf(hook: Hook, project: string | undefined, searchPath: string): Target {
  const base = project ?? process.cwd();
  if (typeof hook === "object" && hook !== null && "shell" in hook) {
    check("shell", hook, "the hook");
    if (!isText(hook.shell) || hook.shell.trim() === "") throw new ProbeError("the shell command is empty");
    return { command: hook.shell, launch: { kind: "shell", line: hook.shell }, base, project };
  }
  const words = Array.isArray(hook) ? hook : [hook];
  const [program, ...args] = words;
  if (!program || !words.every(isText)) {
    throw new ProbeError("a hook is a path, a list of a path and its arguments, or { shell }");
  }
  // The hook runs in another folder, so scripts named from this one need their whole path.
  const anchored = args.map((arg) =>
    project === undefined && /[./]/.test(arg) && isScript(resolve(arg)) ? resolve(arg) : arg,
  );
  const argv = [locate(program, searchPath), ...anchored];
  return { command: shellLine(words), launch: { kind: "exec", argv }, base, project };
}

/** As git reaches it: a file of husky's is started by husky. */
export function underGit(target: Target): Target {
  const { launch } = target;
  const [file = "", ...args] = launch.kind === "exec" ? launch.argv : [];
  const line = args.length === 0 && isHuskyFile(file) ? huskyLineOf(file) : undefined;
  return line === undefined ? target : { ...target, launch: { kind: "shell", line } };
}

/** A path, else a file in the current folder, else a program on `searchPath`. */
export function locate(program: string, searchPath: string): string {
  if (isAbsolute(program)) return program;
  if (program.includes("/") || isFile(program)) return resolve(program);
  return findProgram(program, searchPath) ?? resolve(program);
}

function isText(value: unknown): value is string {
  return typeof value === "string" && !value.includes("\0");
}

/** The same hook, with its command line or each of its words changed. */
export function withLaunchTexts(target: Target, change: (text: string) => string): Target {
  return {
    ...target,
    launch: withTexts(target.launch, (text, key) => (key === "kind" ? text : change(text))),
  };
}

/** A hook with no project runs in whichever one is open, so its relative paths may lead nowhere real. */
const NO_PROJECT = "/var/empty";

/** How the hook's caller would start it. */
export function targetOfFound(hook: FoundHook, fillsArguments = false): Target {
  const { command, argv, project, cwd, pluginRoot, origin } = hook;
  const launch: Target["launch"] =
    argv === undefined ? { kind: "shell", ...unwrapped(hook.line ?? command) } : { kind: "exec", argv };
  const base = project ?? hook.base ?? NO_PROJECT;
  return { command, launch, placeholders: fillsArguments, base, project, cwd, pluginRoot, origin };
}

/** The program of nix/wrapConfig.nix, which reads the whole event and then becomes its arguments. */
export const PROLOGUE_PROGRAM = "hookproof-prologue";
const WRAPPED = new RegExp(`^\\S+/${PROLOGUE_PROGRAM} (?:ba)?sh -c '(.*)'$`, "s");

/** The user's own line, which is what the checks must look at. */
export function unwrapped(whole: string): { line: string; whole?: string } {
  const quoted = WRAPPED.exec(whole)?.[1];
  if (quoted === undefined) return { line: whole };
  return { line: quoted.replace(/'\\(')'|'"(\$\w+)"'/g, "$1$2"), whole };
}

/** What a sandbox takes away. A missing store path, by contrast, is a fault of the hook. */
const SYSTEM_PROGRAM = /^(?:\/usr(?:\/local)?|\/opt\/homebrew|\/run\/current-system\/sw)?\/bin\/[^/]+$/;
const isTakenAway = (program: string): boolean => SYSTEM_PROGRAM.test(program) && !isExecutableFile(program);

/** The program of the same name on `searchPath`, for one that a sandbox took away. */
export function standInFor(program: string, searchPath: string): string | undefined {
  return isTakenAway(program) ? findProgram(basename(program), searchPath) : undefined;
}

/**
 * A Nix sandbox has no /usr/bin/env or /bin/bash. This starts the unchanged script as the kernel
 * would, with the program of the same name from `searchPath`.
 */
export function withFoundInterpreter(
  target: Target,
  searchPath: string,
): { target: Target; interpreter?: string } {
  if (target.launch.kind !== "exec") return { target };
  const [script = ""] = target.launch.argv;
  const shebang = isExecutableFile(script) ? readShebang(script) : undefined;
  if (shebang === undefined || !isTakenAway(shebang.program)) return { target };
  const interpreter = findProgram(basename(shebang.interpreter), searchPath);
  if (interpreter === undefined && !shebang.viaEnv) return { target };
  const program = shebang.viaEnv || interpreter === undefined ? requireTool("env") : interpreter;
  const words = shebang.argument === undefined ? [program] : [program, shebang.argument];
  const argv = [...words, ...target.launch.argv];
  return {
    target: { ...target, launch: { kind: "exec", argv, interpreterWords: words.length } },
    interpreter,
  };
}

/** Programs that a command line names in passing. Their source says nothing about the hook. */
const RUNNER = /^(?:env|(?:ba|da|z|k)?sh|node|bun|deno|np[mx]|tsx|python[\d.]*|uvx?|ruby|perl)$/;

export const isRunner = (word: string): boolean =>
  RUNNER.test(basename(word)) || basename(word) === PROLOGUE_PROGRAM;

const TOP_OF_REPOSITORY = /\$\(git rev-parse --show-toplevel[^()]*\)/g;

/** Whether the command line finds its script by asking git. */
export const asksForTop = ({ command }: Target): boolean => command.search(TOP_OF_REPOSITORY) >= 0;

/** The words of the target's command, with `variables` filled in. */
export function wordsOf(target: Target, variables: Environment): readonly string[] {
  const { launch, placeholders, project } = target;
  if (launch.kind === "exec") return placeholders ? fillPlaceholders(launch.argv, variables) : launch.argv;
  if (project === undefined) return shellWords(launch.line, variables);
  return shellWords(launch.line.replace(TOP_OF_REPOSITORY, "${TOP_LEVEL}"), {
    ...variables,
    TOP_LEVEL: project,
  });
}

export const commandLineOf = ({ launch }: Target): string =>
  launch.kind === "shell" ? launch.line : shellLine(launch.argv);

/** Whether words follow the hook's program or script. They take the place of the caller's arguments. */
export function hasOwnArguments({ launch }: Target): boolean {
  if (launch.kind === "shell") return false;
  const words = launch.argv.slice(launch.interpreterWords);
  const script = words.findIndex((word) => !isRunner(word) && !/^-|^\w+=|^run$/.test(word));
  return words.length > 1 && (script !== words.length - 1 || words.includes("-c"));
}

export function fillPlaceholders(argv: readonly string[], variables: Environment): string[] {
  return argv.map((word) => word.replace(/\$\{(\w+)\}/g, (whole, name) => entryOf(variables, name) ?? whole));
}

/** The existing scripts and programs that the command names, in order. */
export function scriptsOf(target: Target, variables: Environment): string[] {
  const paths = wordsOf(target, variables)
    .filter((word) => !isRunner(word))
    .map((word, index) => {
      const local = resolve(target.cwd ?? target.base, word);
      const onPath = index === 0 && !word.includes("/") ? findProgram(word, variables.PATH ?? "") : undefined;
      return onPath ?? local;
    });
  return [...new Set(paths)].filter(isScript);
}

/** What people put after a hook so that it never fails, or to keep its output. */
const ENDINGS = /^(?:true|:|exit|echo|tee|cat|head|tail)$/;

/** The command line without what hides the hook's status or its errors. None where it has no such ending. */
export function bareLineOf({ launch }: Target): string | undefined {
  if (launch.kind !== "shell") return undefined;
  const all = parse(launch.line)
    .commands.flatMap(({ command }) => (command.type === "AndOr" ? command.commands : [command]))
    .flatMap((command) => (command.type === "Pipeline" ? command.commands : [command]));
  const hook = all.findLast((one) => one.type !== "Command" || !ENDINGS.test(one.name?.value ?? ""));
  const silencer =
    hook?.type === "Command" &&
    hook.redirects.find((one) => one.type === "Redirect" && one.target?.value === "/dev/null");
  const line = launch.line.slice(0, silencer ? silencer.pos : hook?.end);
  return line.trim() === launch.line.trim() ? undefined : line;
}
