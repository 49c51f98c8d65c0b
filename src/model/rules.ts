// What the user says about registered hooks. hookproof.json and Nix spell it differently, and both are read into this.

import { choice, closed, listOf, type ObjectOf, STRING, type ValueOf } from "../support/schema.js";
import { CASE } from "./cases.js";
import type { FoundHook } from "./discovery.js";
import { CALLER_NAMES, FINDING_CODES, type FindingCode } from "./names.generated.js";
import { PROBE_OPTIONS } from "./options.js";
import { EVENT, option, TEXT } from "./values.js";

const { checks, failOn, platforms, sizes, timeout, env, envCases, sourceHints, payload } = PROBE_OPTIONS;

export const RULE_OPTIONS = {
  ...{
    checks,
    failOn,
    platforms,
    sizes: { ...sizes, minItems: 1 },
    timeout,
    env,
    envCases,
    sourceHints,
    payload,
  },
  deny: option(listOf(EVENT), "events that the hook must deny"),
  ask: option(listOf(EVENT), "events about which the hook must ask the user"),
  allow: option(listOf(EVENT), "events that the hook must allow"),
};

interface Entry {
  fits(hook: FoundHook): boolean;
}

export interface Rule extends Entry, ObjectOf<typeof RULE_OPTIONS> {}

export interface RuleWaiver extends Entry {
  /** `not-proven` lets a hook go without a verdict, and `not-run` leaves it alone. */
  code: FindingCode | "not-proven" | "not-run";
  reason: string;
}

export interface Rules {
  rules: readonly Rule[];
  waivers: readonly RuleWaiver[];
}

export function rulesFor<R extends Rules>(hook: FoundHook, all: R | undefined): Pick<R, "rules" | "waivers"> {
  const fitting = (entry: Entry): boolean => entry.fits(hook);
  return { rules: all?.rules.filter(fitting) ?? [], waivers: all?.waivers.filter(fitting) ?? [] };
}

const MATCH = closed({
  command: option(TEXT, "a part of the command, as text"),
  caller: choice(...CALLER_NAMES),
  event: TEXT,
  matcher: option(STRING, "the whole matcher, as the config has it"),
  file: option(TEXT, "the config file, or a folder above it"),
});
export type FileMatch = ValueOf<typeof MATCH>;

const match = option(MATCH, "selects the hooks that fit every key given; without it, all hooks");

/** hookproof.json. schemas/config.schema.json is made from this. */
export const RULES_FILE = closed(
  {
    $schema: STRING,
    version: { const: 1 },
    exclude: option(listOf(TEXT), "folders and config files that the scan leaves out"),
    failOn,
    platforms,
    cases: option(listOf(CASE), "what an agent tries, and what must come of it"),
    hooks: listOf(closed({ match, ...RULE_OPTIONS, reason: option(STRING, "for the reader") })),
    waivers: listOf(
      closed({ match, code: choice(...FINDING_CODES, "not-proven"), reason: TEXT }, ["code", "reason"]),
    ),
  },
  ["version"],
);

export const BASELINE_NAME = "hookproof-baseline.json";

export const BASELINE_VERSION = 2;

const KNOWN_FINDING = closed(
  {
    file: option(TEXT, "the config that registers the hook, from this file's folder"),
    caller: choice(...CALLER_NAMES),
    event: STRING,
    command: option(STRING, "absent where the file is the hook, or is private"),
    case: option(STRING, "the name of a case, in place of a command"),
    code: option(TEXT, "a finding's code, or not-proven"),
    consequence: STRING,
    severity: choice("error", "warning"),
    cause: option(STRING, "the text, variable or error that sets it off; a digest for a private file"),
  },
  ["file", "code"],
);
export type KnownFinding = ValueOf<typeof KNOWN_FINDING>;

/** The findings that a project has accepted for now. */
export const BASELINE_FILE = closed({ version: choice(1, 2), findings: listOf(KNOWN_FINDING) }, [
  "version",
  "findings",
]);
