import type { CallerName } from "../callers/caller.js";
import type { ProbeOptions } from "../prove/settings.js";
import type { FindingCode } from "./report.js";

export type Event = NonNullable<ProbeOptions["payload"]>;

export interface Match {
  command?: string;
  caller?: CallerName;
  event?: string;
  matcher?: string;
  file?: string;
}

interface Entry {
  match?: Match;
  line: number;
}

export interface Rule
  extends Entry,
    Pick<ProbeOptions, "checks" | "sizes" | "timeout" | "env" | "envCases" | "sourceHints" | "payload"> {
  deny?: Event[];
  allow?: Event[];
}

export interface ScanWaiver extends Entry {
  code: FindingCode | "not-proven";
  reason: string;
}

/** A hookproof.json. */
export interface Config {
  file: string;
  /** Absolute paths. */
  exclude: string[];
  rules: Rule[];
  waivers: ScanWaiver[];
}
