// What nix/internal/config/configJob.nix hands to a builder. Both sides ship together, so it has no version.
import type { GitSetting } from "../../../discover/layouts/git.js";
import type { FoundHook } from "../../../model/discovery.js";
import type { CallerName, FindingCode } from "../../../model/names.generated.js";
import type { Rule, RuleWaiver } from "../../../model/rules.js";
import { environmentOf } from "../../../support/text.js";

export interface FileEntry {
  source: string;
  /** Null keeps the source's own run bit. */
  executable: boolean | null;
  /** A folder becomes real folders of links, which a hook may write in, instead of one link. */
  recursive: boolean;
}

export interface ConfigSource {
  /** For messages, and for `match.config`. */
  name: string;
  /** Null for whatever the home's files register. */
  caller: CallerName | null;
  /** The file name, which gives the syntax. */
  fileName: string;
  /** Where in a home the agent will find it, from ~. */
  place?: string;
  /** The build approves its hooks for their caller. */
  isApproved?: boolean;
  /** One of these three holds the config. */
  text?: string;
  source?: string;
  files?: Record<string, FileEntry>;
  /** The second profile that it belongs to, or null for a config that no plain session loads. */
  profile?: string | null;
  /** Without a caller: where else to look, and the home's entries that must be readable. */
  gitFolders?: string[];
  gitSettings?: GitSetting[];
  profiles?: { caller: CallerName; folder: string }[];
  mustRead?: string[];
}

export type JobMatch = Partial<Record<"command" | "caller" | "event" | "matcher" | "config", string>>;

interface JobRule extends Omit<Rule, "fits" | "envCases"> {
  match: JobMatch;
  envCases: string[];
  /** Folders for PATH. */
  path: string[];
  allowedCommands: string[];
}

export interface ConfigJob {
  /** By their paths from the home, or else under /etc. */
  homeFiles: Record<string, FileEntry>;
  homeDirectory: string | null;
  project: string | null;
  searchPath: string;
  standIns: string[];
  env: Record<string, string>;
  /** What comes before an option's name, as the user writes it. */
  prefix: string;
  configs: ConfigSource[];
  /** With any and no agent, only the hooks that decide one are proven. */
  cases: unknown[];
  /** The folders with the programs of real agents, which then attempt the cases and the triggers. */
  agents: string[];
  hooks: JobRule[];
  /** With a null code, the hook is not run. */
  waivers: { match: JobMatch; code: FindingCode | null; reason: string }[];
  /** The config is one registration, cut out of a larger one. */
  isPart: boolean;
  mayBeEmpty: boolean;
  /** The whole config is waived, so it is written and not read. */
  isWaived: boolean;
  /** How many hooks of the config have a proof of their own. */
  proofCount: number | null;
  /** The config is one of a home's, so an entry may be meant for another. */
  sharesEntries: boolean;
}

/** Reads Nix's spelling of the rules for one of a job's configs. */
export function rulesOfJob({ hooks, waivers }: ConfigJob, config: string) {
  const fitting = (entry: { match: JobMatch }) => (hook: FoundHook) =>
    fitsJobMatch(entry.match, hook, config);
  return {
    rules: hooks.map((rule) => ({
      ...rule,
      envCases: rule.envCases.map(environmentOf),
      fits: fitting(rule),
    })),
    waivers: waivers.map((one): RuleWaiver => ({ ...one, code: one.code ?? "not-run", fits: fitting(one) })),
  };
}

/** nix/internal/config/hookEntries.nix matches in the same way, where the config is known before the build. */
export function fitsJobMatch(match: JobMatch, hook: FoundHook, config: string): boolean {
  const { caller, event, matcher = "", command } = hook;
  const { command: words = "", ...exact } = match;
  const facts: JobMatch = { caller, event, matcher, config };
  return (
    Object.entries(exact).every(([key, value]) => facts[key as keyof JobMatch] === value) &&
    (words === "" || spelt(command).includes(spelt(words)))
  );
}

/** Whole words without store hashes, so that "hook-1" is in neither "hook-10" nor a hash. */
function spelt(text: string): string {
  const words = text.replace(/\/[0-9a-z]{32}-/g, "/").match(/[\w.+\u0080-\uffff-]+/g) ?? [];
  return ` ${words.join(" ")} `;
}

/** Whether the user has waived that its caller drops this hook. */
export function mayNeverRun({ waivers }: ConfigJob, hook: FoundHook, config: string): boolean {
  return waivers.some(
    ({ code, match }) => (code ?? "never-runs") === "never-runs" && fitsJobMatch(match, hook, config),
  );
}
