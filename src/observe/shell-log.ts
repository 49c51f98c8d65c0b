// Turns what bash logs under tracers/bash.tracer.sh into steps.

import { resolve } from "node:path";
import type { Comparison, Location, Syntax, TraceStep } from "../model/trace.js";
import { matches } from "../source/patterns.js";
import { linesAt, sitesIn } from "../source/script.js";
import { simpleCommands } from "../source/shell-words.js";
import { firstWordOf, type Node } from "../source/tree.js";
import { entryOf } from "../support/json.js";
import { type RunContext, stepsOfTool } from "./tools.js";

export interface ShellRecord {
  at: Location;
  /** Subshells share it. */
  process: string;
  depth: number;
  pid: string;
  /** Before it, the last command of a pipe has ended in 0, and another has failed. */
  followsLostStatus: boolean;
  /** The command before it has failed, or a substitution within it. */
  followsFailure: boolean;
  /** As the script has it, and as bash ran it. */
  written: string;
  expanded: string;
  /** What the tracer added about it. */
  notes?: string[];
}

const TEST = /^\[\[ (?:! )?(?:(-[a-zA-Z]) )?(.*?)(?: (==?|!=|=~|-[gl][te]) (.*))? \]\]$/s;
const FILE_TEST = /^-[efdrsx]$/;
const SYNTAXES: Record<string, Syntax> = {
  "=~": "regex",
  "-gt": "above",
  "-ge": "above",
  "-le": "above",
  "-lt": "above",
};
const ASSIGNMENT = /^(\w+)(?:\[.*?\])?\+?=/;
const PASSES_ON = /^(?:tee|tail|head|cat|sed)\b/;
const DECLARES_OUTPUT = /^(?:local|export|declare|readonly) .*\$\(/s;
const KEYWORD = /^(?:\(\(|case |for |select )/;

export function recordIn(text: string, fileOf: (name: string) => string): ShellRecord | undefined {
  const [file = "", line, process = "", depth, pid = "", statuses = "", written = "", expanded] =
    text.split("\x1f");
  if (expanded === undefined) return undefined;
  const at = { file: fileOf(file), line: Number(line) };
  // The head of a compound command is logged before bash has noted it.
  return {
    at,
    process,
    depth: Number(depth),
    pid,
    followsFailure: !statuses.startsWith("0"),
    followsLostStatus: /^\d+ (?:0 )*(?!141)[1-9].* 0$/.test(statuses),
    written: /^(?:case|for) /.test(expanded) ? expanded : written,
    expanded: expanded.replace(/\n$/, ""),
  };
}

export function wordsOfRecord({ expanded }: ShellRecord): string[] {
  return simpleCommands(expanded)[0]?.map(({ text }) => text) ?? [];
}

const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|\\./gs;
const REDIRECTS = /(>>?)(?![>&(]|\|? *\/dev\/)/;
const WRITES = /^(?:mv|cp|rm|tee|sed -i|sqlite3)\b/;
const ADDS = /^(?:tee -a|mkdir|touch|ln)\b/;

/** bash logs a redirection only as it is written. */
function writesIn({ at, written, expanded }: ShellRecord): TraceStep[] {
  const isCommand = !/^(?:\[\[|\(\(|case |for )/.test(expanded) && !ASSIGNMENT.test(expanded);
  const bare = written.replace(QUOTED, "").replace(/\$\(+[^()]*\)|\n.*/gs, "");
  const [, sign] = (isCommand && REDIRECTS.exec(bare)) || [];
  const onlyAdds = sign === undefined ? ADDS.test(expanded) : sign === ">>";
  return sign || onlyAdds || WRITES.test(expanded) ? [{ kind: "wrote", at, onlyAdds }] : [];
}

/** Reads one run's records in their order. */
export class ShellLog {
  readonly #assignments = new Map<string, ShellRecord>();
  #endOfPipe: Location | undefined;
  #previous: ShellRecord | undefined;
  #mainProcess: string | undefined;

  constructor(private readonly surroundings: RunContext) {}

  stepsOf(record: ShellRecord): TraceStep[] {
    const { at, written } = record;
    if (at.file !== "") this.#mainProcess ??= record.process;
    if (PASSES_ON.test(written) && record.pid !== record.process) this.#endOfPipe = at;
    return [
      { kind: "ran", at, word: firstWordOf(written) },
      ...this.#droppedIn(record),
      ...this.#ofCommand(record),
      ...writesIn(record),
    ];
  }

  /** Within a `$(…)` of several lines, bash counts from its end. */
  lineOf({ at, depth, written }: ShellRecord): Location {
    const lines = depth > 0 ? linesAt(this.surroundings.scripts, at).slice(0, at.line) : [];
    const word = firstWordOf(written);
    return { ...at, line: lines.findLastIndex((text) => text.match(/\w+/g)?.includes(word)) + 1 || at.line };
  }

  /** Also for a record of the tracer's own, which may be the only one after a pipe. */
  pipeBefore({ followsLostStatus }: ShellRecord): TraceStep[] {
    const at = this.#endOfPipe;
    if (!followsLostStatus || at === undefined) return [];
    this.#endOfPipe = undefined;
    return [{ kind: "dropped", at, by: "pipe" }];
  }

  #droppedIn(record: ShellRecord): TraceStep[] {
    const keyOf = (name: string): string => `${record.process} ${name}`;
    const steps: TraceStep[] = [];
    for (const [, name = ""] of record.written.matchAll(/(?:\$\{?#?|\(\( *)(\w+)/g)) {
      const set = this.#assignments.get(keyOf(name));
      if (set && set.depth > record.depth) steps.push({ kind: "dropped", at: set.at, readAt: record.at });
    }
    const previous = this.#previous;
    this.#previous = record;
    if (previous?.followsFailure && DECLARES_OUTPUT.test(previous.written) && record.written.includes("$?"))
      steps.push({ kind: "dropped", at: previous.at, by: "declaration" });
    const name = (ASSIGNMENT.exec(record.expanded) ?? /^\(\( *(\w+) *\+/.exec(record.expanded))?.[1];
    if (name !== undefined) this.#assignments.set(keyOf(name), record);
    return steps;
  }

  #ofCommand(record: ShellRecord): TraceStep[] {
    const { at, expanded, notes = [] } = record;
    if (expanded.startsWith("case ")) return this.#ofCase(record);
    const [isTest, flag, left = "", operator, right = ""] = TEST.exec(expanded) ?? [];
    if (isTest) return this.#ofTest(at, flag ?? operator ?? "", left === "''" ? "" : left, right, true);
    const [, amount, bound] = /^\(\( *(\w+) *>=? *(\w+) *\)\)$/.exec(expanded) ?? [];
    const resolved = (word: string): string =>
      this.#assignments.get(`${record.process} ${word}`)?.expanded.replace(ASSIGNMENT, "") ?? word;
    if (amount && bound) return this.#ofTest(at, "-gt", resolved(amount), resolved(bound));
    if (ASSIGNMENT.test(expanded) || KEYWORD.test(expanded)) return [];
    const words = wordsOfRecord(record);
    const [name = "", first = "0"] = words;
    const isChild = record.depth > 0 || record.process !== this.#mainProcess;
    if (name === "exit" && words.length > 1) return [{ kind: "left", at, status: Number(first), isChild }];
    if (name === "[" || name === "test")
      return words.flatMap((word, index) => {
        const [before = "", after = ""] = [words[index - 1], words[index + 1]];
        return this.#ofTest(at, word, FILE_TEST.test(word) ? after : before, after);
      });
    const said: TraceStep[] =
      /^(?:echo|printf|cat|jq)$/.test(name) && record.depth === 0 ? [{ kind: "said", at }] : [];
    if (name === "" || this.surroundings.functions.has(name)) return [];
    return [...said, { kind: "started", at, words }, ...stepsOfTool(at, words, notes, this.surroundings)];
  }

  #ofTest(at: Location, operator: string, subject: string, pattern: string, takesGlobs = false): TraceStep[] {
    if (FILE_TEST.test(operator)) {
      const path = resolve(this.surroundings.cwd, subject);
      const isAbsent = !this.surroundings.has(path);
      return [{ kind: "touched", at, path, isAbsent, isFolder: operator === "-d" }];
    }
    const equal = takesGlobs ? "glob" : "equal";
    const syntax = /^(?:==?|!=)$/.test(operator) ? equal : entryOf(SYNTAXES, operator);
    if (syntax === undefined || pattern === "''") return [];
    // bash puts a backslash before each quoted character of a glob.
    const plain = { syntax, pattern: syntax === "glob" ? pattern.replace(/\\([^\\*?[({])/g, "$1") : pattern };
    const result = !(syntax === "regex" && pattern.includes("(?")) && matches(plain, subject);
    return [{ kind: "compared", at, ...plain, subject, result }];
  }

  /** bash logs only the head, so the patterns come from the script. */
  #ofCase({ at, expanded, notes = [] }: ShellRecord): TraceStep[] {
    const subject = notes.find((note) => note.startsWith("="))?.slice(1);
    const valueNamed = (name: string): string =>
      notes.find((note) => note.startsWith(`${name}=`))?.slice(name.length + 1) ?? "";
    const own = this.surroundings.scripts.filter(({ file }) => file === at.file);
    const cases = sitesIn(own, "case").map(({ node }) => node);
    const distanceTo = ({ line, text }: Node): number =>
      Math.abs(line - at.line) + (expanded.includes(text) ? 0 : 1000);
    const [nearest] = cases.sort((a, b) => distanceTo(a) - distanceTo(b));
    const globs =
      nearest?.children.flatMap(({ kind, children }) => (kind === "comparison" ? children : [])) ?? [];
    const steps: Comparison[] = [];
    for (const { kind, text, line } of globs) {
      if (kind !== "glob" || steps.at(-1)?.result) continue;
      const pattern = text.replace(/\0(\w+)\0/g, (_, name: string) => valueNamed(name));
      const glob = { syntax: "glob", pattern } as const;
      const result = subject === undefined ? undefined : matches(glob, subject);
      steps.push({ kind: "compared", at: { ...at, line }, ...glob, subject, result });
    }
    return steps;
  }
}
