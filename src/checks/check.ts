import type { Lab, Run } from "../probe/lab.js";
import type { Ladder } from "../probe/ladder.js";
import type { Finding, FindingCode } from "../report/types.js";
import { shortened } from "../text/printable.js";

/** What a check saw. The severity, effect and fix that it leaves out come from the caller and the code. */
export type Fault = Omit<Finding, "severity" | "waiver"> & { severity?: "warning" };

export interface Evidence {
  lab: Lab;
  ladder: Ladder;
  /** What earlier checks found. */
  faults: readonly Fault[];
}

export interface Check {
  code: FindingCode;
  /** Also runs under `--checks drain`. */
  drain?: true;
  /** May run more trials: most findings need a repeat or a comparison to stand. */
  run(evidence: Evidence): Promise<Fault[]>;
}

const STDERR_LINES = 4;

/** A few lines of a run's stderr, for a finding: those that name an error, or else the last. */
export function stderrOf(run: Run): string | undefined {
  const lines = run.stderr.text.split("\n").filter((line) => line.trim() !== "");
  const errors = lines.filter((line) => /^[\w.]*(?:Error|Exception)\b/.test(line));
  const shown = (errors.length > 0 ? errors : lines).slice(-STDERR_LINES);
  return shown.map((line) => shortened(line, 200)).join("\n") || undefined;
}
