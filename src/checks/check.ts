import type { Finding, FindingCode } from "../model/report.js";
import type { Lab, Run } from "../run/runner.js";
import type { Sandbox } from "../run/sandbox/sandbox.js";
import { shortened } from "../support/printable.js";
import type { Ladder } from "./shared/ladder.js";

/** What a check saw. The severity, effect and fix that it leaves out come from the caller and the code. */
export type Fault = Omit<Finding, "severity" | "waiver"> & {
  severity?: "warning";
  /** An earlier finding that is only a consequence of this one. */
  explains?: FindingCode;
  /** Why the hook, though not at fault, has no pass either. */
  unproven?: string;
};

export interface Evidence {
  lab: Lab;
  /** Each size on a pipe. */
  ladder: Ladder;
  /** The sizes that ended there, on a socket. None for a caller that uses pipes. */
  socketRuns(): Promise<readonly Run[]>;
  /** The lines of the hook's source. They may suggest a trial, and never a finding. */
  source: readonly string[];
  /** Whether an earlier check found this. */
  found(code: FindingCode): boolean;
  /** Whether it found this as an error. Only an error excuses its consequences. */
  fails(code: FindingCode): boolean;
  /** The run did not end, or left bytes for which the hook fails anyway. */
  isSpoilt(run: Run): boolean;
  /** A sandbox for trials that are safe only in one: null if all trials are in one already, else why there is none. */
  sandboxForGuesses(): Promise<Sandbox | null | string>;
}

export interface Check {
  code: FindingCode;
  /** Also runs under `--checks drain`. */
  drain?: true;
  /** Also runs when the first trial never started or never ended. */
  always?: true;
  /** May run more trials: most findings need a repeat or a comparison to stand. */
  run(evidence: Evidence): Promise<Fault[]>;
}

const STDERR_LINES = 4;

/** A few lines of a run's stderr, for a finding: those that name an error, or else the last. */
export function stderrOf(run: Run): string | undefined {
  const lines = run.stderr.text.split("\n").filter((line) => line.trim() !== "");
  const errors = lines.filter((line) => /^[\w.]{0,80}(?:Error|Exception)\b/.test(line));
  const shown = (errors.length > 0 ? errors : lines).slice(-STDERR_LINES);
  return shown.map((line) => shortened(line, 200)).join("\n") || undefined;
}

/** The runs on the kind of stdin that the caller uses, as far as the hook works there. */
export async function nativeRuns({ lab, ladder, socketRuns, found }: Evidence): Promise<readonly Run[]> {
  const onSocket = lab.settings.caller.stdin === "socket" && !found("socket-stdin") ? await socketRuns() : [];
  return onSocket.length > 0 ? onSocket : ladder;
}
