import type { JsonObject } from "../support/json.js";
import type { CallerName } from "./names.generated.js";
import type { Origin, Problem } from "./report.js";
import type { Location } from "./trace.js";
import type { Expectation } from "./values.js";

/** What a hook, or all of a caller's together, made of an action. */
export interface Decided {
  decision: Expectation;
  /** It was allowed in so many words, which skips the permission prompt. False where no hook objected, and no more. */
  explicit?: boolean;
  /** What the model is told of a refusal. */
  reason?: string;
  context?: string;
  input?: JsonObject;
}

export interface HookRun extends Partial<Decided> {
  command: string;
  event: string;
  origin: Origin;
  fired: boolean;
  /** Why it did not fire, or what kept it from answering. */
  why?: string;
  /** Null where it ran out of time. */
  exitStatus?: number | null;
  stdout?: string;
  stderr?: string;
  ms?: number;
  /** The lines that it ran, where they were asked for. None for a hook that cannot be traced. */
  trace?: TracedLine[];
}

export interface TracedLine extends Location {
  text: string;
  /** What it compared, and how that came out. */
  compared?: string;
}

export interface CallerOutcome extends Partial<Decided> {
  caller: CallerName;
  /** Why this caller has no such action. */
  skipped?: string;
  /** Why the decision is not sure: a hook that fires could not be run as it would be. */
  unproven?: string;
  /** The files that were asked about, once the action and its hooks are done. */
  files?: Record<string, string>;
  /** As the first hook got it: an object, or git's lines. */
  event?: JsonObject | string;
  hooks: HookRun[];
}

/** What `probe run --format json` prints. */
export interface RunReport {
  version: 1;
  callers: CallerOutcome[];
  problems: Problem[];
}
