import type { CallerName } from "../../model/names.generated.js";
import type { Liberty } from "../syntax/node.js";

export type Agent = Exclude<CallerName, "git">;

/** How one agent's configs differ from the others'. */
export interface Dialect {
  /** The keys that may hold a handler's command line, best first. */
  commandKeys: readonly string[];
  /** The key of the program that gets `args` with no shell. */
  programKey?: string;
  timeoutKeys: readonly string[];
  timeoutUnitsPerSecond: number;
  /** A handler counts only inside a `{ matcher, hooks }` group, and with its `type`. */
  strict?: boolean;
  /** The keys of a handler that it reads besides. */
  takes?: readonly ("env" | "cwd")[];
  /** What makes it drop a JSON file. Known only for the agents that can be run offline. */
  refuses?: readonly Liberty[];
  /** Keys among the events that are settings. */
  settings?: readonly string[];
}

const COMMON = { commandKeys: ["command"], timeoutKeys: ["timeout"], timeoutUnitsPerSecond: 1 };

export const DIALECTS: Readonly<Record<Agent, Dialect>> = {
  claude: { ...COMMON, programKey: "command", strict: true, refuses: ["a comment", "a trailing comma"] },
  codex: {
    ...COMMON,
    strict: true,
    refuses: ["a comment", "a trailing comma", "a byte order mark"],
    settings: ["state"],
  },
  gemini: {
    ...COMMON,
    timeoutUnitsPerSecond: 1000,
    strict: true,
    takes: ["env"],
    refuses: ["a trailing comma", "a byte order mark"],
    settings: ["enabled", "disabled", "notifications"],
  },
  cursor: COMMON,
  copilot: {
    ...COMMON,
    commandKeys: ["bash", "command"],
    programKey: "exec",
    timeoutKeys: ["timeoutSec", "timeout"],
    takes: ["env", "cwd"],
  },
  agy: { ...COMMON, settings: ["enabled"] },
};
