// What a hook was seen to do inside. A trace finds and explains; only a plain run gives a verdict.

/** A line of a hook's own source. The file is empty for its command line. */
export interface Location {
  file: string;
  line: number;
}

/** How a pattern is held against a text. `basic` is grep's without -E, and `above` compares numbers. */
export type Syntax = "equal" | "part" | "prefix" | "suffix" | "glob" | "regex" | "basic" | "above";

export interface Comparison {
  kind: "compared";
  at: Location;
  pattern: string;
  syntax: Syntax;
  ignoresCase?: boolean;
  /** It is tried only at the text's start, whatever the pattern says. */
  isAtStart?: boolean;
  /** Both are absent where the comparison is made inside a program that cannot be traced, such as awk. */
  subject?: string;
  result?: boolean;
}

export type TraceStep = { at: Location } & (
  | Comparison
  /** A statement. Its first word tells it from others on its line. In inline code, its interpreter counts `ownLine`. */
  | { kind: "ran"; word: string; ownLine?: number }
  /** A field of parsed JSON, which may be absent. */
  | { kind: "read"; field: string[] }
  /** An exception that was caught, or a tool that failed. */
  | { kind: "failed"; error: string }
  | { kind: "started"; words: string[] }
  | { kind: "touched"; path: string; isAbsent: boolean; isFolder?: boolean }
  /** It changed a file or a folder. One that `onlyAdds` undoes nothing of another call's. */
  | { kind: "wrote"; onlyAdds: boolean }
  | { kind: "said" }
  /**
   * Nobody looks at it: a variable that is set in a subshell and read outside at `readAt`,
   * the `result` of one of the hook's functions, or a failure at the head of a pipe or in `local x=$(…)` before `$?`.
   */
  | { kind: "dropped"; readAt?: Location; result?: number | string; by?: "pipe" | "declaration" }
  /** Whoever started a child or a subshell can look at its status. */
  | { kind: "left"; status: number; isChild?: boolean }
);

export type Trace = readonly TraceStep[];

export type StepOf<Kind extends TraceStep["kind"]> = TraceStep & { kind: Kind };

export function stepsOf<Kind extends TraceStep["kind"]>(trace: Trace, kind: Kind): StepOf<Kind>[] {
  return trace.filter((step): step is StepOf<Kind> => step.kind === kind);
}

export const lineKey = ({ file, line }: Location): string => `${file}:${line}`;

/** The exit by which a run ended, or else its last statement. The command line counts only if it is all there is. */
export function lastLineOf(trace: Trace): Location | undefined {
  const steps = trace.filter(({ kind }) => kind === "left" || kind === "ran");
  return (steps.findLast(({ at }) => at.file !== "") ?? steps.at(-1))?.at;
}
