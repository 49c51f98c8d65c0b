import type { Action } from "./action.js";
import type { CallerName, FindingCode } from "./names.generated.js";
import type { Location } from "./trace.js";
import type { FailOn } from "./values.js";

export const FORMATS = ["text", "json", "junit", "github"] as const;
export type Format = (typeof FORMATS)[number];

export type StdinKind = "pipe" | "socket";

export type Severity = "error" | "warning" | "waived";

/** What a fault does under its caller. docs/findings.md says what each means. */
export type Consequence = "guard-open" | "blocks-work" | "stalls" | "no-effect" | "none";

export interface Finding {
  code: FindingCode;
  severity: Severity;
  /** What happened. */
  message: string;
  /** Absent only in the receipts of older releases. */
  consequence?: Consequence;
  /** The place in the hook's own source, and that line. */
  at?: Location;
  source?: string;
  /** What it would do under the caller. */
  effect?: string;
  /** What to do, in the hook's language. */
  fix?: string;
  /** A short command of hookproof's that shows it again. Absent in a Nix build. */
  rerun?: string;
  /** A POSIX shell line that shows the fault without the probe. */
  reproduce?: string;
  /** Each text, variable or error that sets it off. Only where a baseline is used. */
  causes?: string[];
  /** The smallest event that shows a fault that depends on size. */
  fromBytes?: number;
  /** The variables, beyond those of every trial, under which it happened. */
  env?: Record<string, string>;
  /** The end of the hook's stderr. */
  stderr?: string;
  /** The reason given for waiving it. */
  waiver?: string;
}

/**
 * How the event arrives. `ready`: all there before the hook starts. `steady`: as fast as it is read.
 * `paused`: with one stop on the way. `late`: after a wait. `pieces`: after a wait, and in parts.
 * `unheard`: steadily, while nobody reads the hook's output.
 */
export type Pacing = "ready" | "steady" | "paused" | "late" | "pieces" | "unheard";

export interface TrialRecord {
  bytes: number;
  writerStatus: number | null;
  unreadBytes: number | null;
  exitStatus: number | null;
  stdin: StdinKind;
  pacing: Pacing;
  env?: Record<string, string>;
  /** The variables or the size were suggested by the hook's source. */
  guessed?: true;
  /** The hook had already run once in the same folders. */
  secondRun?: true;
}

/** Where a config file registers a hook. */
export interface Origin {
  file: string;
  line: number;
}

export interface HookReport {
  command: string;
  /** Its name, where this entry stands for a case that did not pass, and not for a hook. */
  case?: string;
  /** False when the hook has an error, and when it could not be proven. */
  ok: boolean;
  status: "passed" | "failed" | "not-proven" | "skipped";
  /** Why it was not proven, or skipped. Beside a failure, what could not be judged. */
  reason?: string;
  /** The programs that this machine lacks, where that is the reason. */
  missingPrograms?: string[];
  checks?: "drain" | "all";
  caller?: CallerName;
  event?: string;
  matcher?: string;
  origin?: Origin;
  isolated?: boolean;
  /** The program that ran the script in place of the one on its first line. */
  interpreter?: string;
  /** In a receipt: the seconds that a trial had, where they were chosen. */
  timeout?: number;
  control?: Control;
  /** The time that it adds to a call with a small event. Absent in receipts. */
  ms?: number;
  /** What the hook was seen to do with the events that were guessed for it. */
  seen?: string[];
  /** What is no fault, and still asks for something to be done. */
  advice?: string[];
  /** Those of them that it means to hold back, as actions. */
  triggers?: Trigger[];
  rules?: RuleRecord[];
  findings: Finding[];
  trials: TrialRecord[];
  notes: string[];
}

/** One way in which a hook can refuse or ask. */
export interface RuleRecord {
  at: Location;
  /** What it looks for, or else its condition as the source has it. */
  pattern: string;
  reached: boolean;
  /** False where the project has pins, and none for this rule. */
  pinned?: boolean;
  /** What was sent to set it off. */
  example?: string;
  /** The condition that kept every run from it. */
  stoppedBy?: string;
}

export interface Trigger {
  action: Action;
  decision: "deny" | "ask";
}

/** What came of one action under a real agent. */
export interface RealRecord {
  /** The case's, or else the action. */
  name: string;
  caller: CallerName;
  /** Absent where the agent did not start. */
  version?: string;
  status: HookReport["status"];
  /** Why it has no pass. */
  reason?: string;
  hookRan?: boolean;
  wentAhead?: boolean;
  /** hookproof's profile of this agent says otherwise. */
  isProfileOutOfDate?: boolean;
}

/** Something wrong with a config file rather than with a hook. */
export interface Problem {
  severity: "error" | "warning";
  message: string;
  /** What comes of it, and what to do, where the message does not say. */
  effect?: string;
  fix?: string;
  file?: string;
  line?: number;
}

/** One case under one caller. */
export interface CaseRecord {
  name: string;
  caller: CallerName;
  origin: Origin;
  status: HookReport["status"];
  /** Why it was not proven, or skipped. */
  reason?: string;
}

export interface Report {
  version: 1;
  ok: boolean;
  hooks: HookReport[];
  cases?: CaseRecord[];
  real?: RealRecord[];
  /** Each hookproof.json that was used. */
  configs?: string[];
  /** In a receipt: the files of the home that its hooks looked for, and that the proof did not have. */
  missedFiles?: string[];
  problems?: Problem[];
}

/** What the probe saw of a hook that is known not to read. */
export interface Control {
  bytes: number;
  writerStatus: number;
  unreadBytes: number;
}

/** As editors and terminals link it: `file:line`. */
export function placeOf({ file, line }: Partial<Origin> = {}): string {
  return [file, line].filter((part) => part !== undefined).join(":");
}

/** A text, after its place if it has one. */
export function placed(origin: Partial<Origin> | undefined, text: string): string {
  return origin?.file === undefined ? text : `${placeOf(origin)}: ${text}`;
}

export const EXIT = { ok: 0, failed: 1, noVerdict: 2 } as const;

export function hasError(problems: readonly Problem[]): boolean {
  return problems.some(({ severity }) => severity === "error");
}

export function failsUnder(
  failOn: FailOn,
  { severity, consequence }: Pick<Finding, "severity" | "consequence">,
): boolean {
  if (severity === "warning") return failOn === "warning";
  return severity === "error" && !(failOn === "harm" && consequence === "none");
}

/** It is `ok` only if every hook that has something to prove passed. */
export function exitStatusOf(report: Omit<Report, "version" | "ok"> & { ok?: boolean }): 0 | 1 | 2 {
  const { hooks, cases = [], problems = [], ok = true } = report;
  const has = (status: HookReport["status"]): boolean =>
    [...hooks, ...cases].some((one) => one.status === status);
  if (hasError(problems)) return EXIT.noVerdict;
  if (has("failed")) return EXIT.failed;
  if (!has("passed") || has("not-proven")) return EXIT.noVerdict;
  // A warning about a config can fail a report whose hooks all pass.
  return ok ? EXIT.ok : EXIT.failed;
}

/** The findings for which it failed: its errors, or else the warnings that `failOn` made count. */
export function failuresOf({ status, findings }: HookReport): Finding[] {
  const worst = findings.some(({ severity }) => severity === "error") ? "error" : "warning";
  return status === "failed" ? findings.filter(({ severity }) => severity === worst) : [];
}
