// Every option, once. The types, the checks, the flags, hookproof.json and Nix's arguments follow from this.

import type { Environment } from "../support/host.js";
import { BOOLEAN, choice, closed, listOf, type ObjectOf, type Schema, STRING } from "../support/schema.js";
import type { FoundHook } from "./discovery.js";
import { CALLER_NAMES, type CallerName, FINDING_CODES, type FindingCode } from "./names.generated.js";
import { PLATFORMS } from "./platform.js";
import { DECISION, EVENT, FAIL_ON, option, PATH, TEXT, type Waiver, WORD } from "./values.js";

const SECONDS: Schema<number> = {
  type: "number",
  exclusiveMinimum: 0,
  maximum: 86_400,
  title: "a number of seconds above 0 and at most 86400",
};

const SIZE: Schema<number | string> = {
  type: ["integer", "string"],
  title: 'a whole number of bytes, or text such as "300K"',
};

const ENVIRONMENT: Schema<Environment> = {
  type: "object",
  propertyNames: { pattern: "^[A-Za-z_][A-Za-z0-9_]*$", title: "the name of a variable" },
  additionalProperties: WORD,
};

const FINDING_CODE = choice(...FINDING_CODES);

const CODE_OR_WAIVER: Schema<FindingCode | Waiver> = {
  if: { type: "object" },
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
  then: closed({ code: FINDING_CODE, reason: STRING }, ["code", "reason"]),
  else: FINDING_CODE,
};

// What only a program can pass. `instanceOf` names a global class.
const SIGNAL: Schema<AbortSignal> = { instanceOf: "AbortSignal", title: "an AbortSignal" };
const callback = <T>(): Schema<T> => ({ instanceOf: "Function", title: "a function" });

const signal = option(SIGNAL, "ends the work, removes the scratch files and rejects");

export const PROBE_OPTIONS = {
  checks: option(
    choice("drain", "all"),
    "drain proves only that the hook starts, reads its whole event and ends (default: all)",
    "--checks <set>",
  ),
  sizes: option(listOf(SIZE), "event sizes such as 300K or 2M (default: 1K, 300K, 2M)", "--size <bytes>"),
  caller: option(choice(...CALLER_NAMES), "run it as this caller does", "--caller <name>"),
  event: option(STRING, "the caller's event, such as PreToolUse", "--event <name>"),
  matcher: option(STRING, "send an event that fits this matcher, such as Edit|Write", "--matcher <pattern>"),
  payload: option(EVENT, "your own event, which is completed and padded"),
  payloadFile: option(PATH, "a file with your own event, which is completed and padded", "--payload <file>"),
  expect: option(DECISION, "the decision that the event must get, at every size", "--expect <decision>"),
  failOn: option(
    FAIL_ON,
    "what fails the hook: an error, an error that does harm under its caller, or a warning too (default: error)",
    "--fail-on <level>",
  ),
  platforms: option(
    { ...listOf(choice(...PLATFORMS)), minItems: 1 },
    "where the hook must work: linux or macos (default: this machine's, and both for a plugin)",
    "--platform <name>",
  ),
  ignore: option(listOf(CODE_OR_WAIVER), "findings to waive; they stay in the report", "--ignore <code>"),
  env: option(ENVIRONMENT, "variables to set in every trial", "--env <name=value>"),
  envCases: option(
    listOf(ENVIRONMENT),
    "further variables with which the hook must drain, each tried by itself",
    "--env-case <name=value>",
  ),
  timeout: option(SECONDS, "seconds for one trial (default: 10)", "--timeout <seconds>"),
  cwd: option(PATH, "run the hook in this folder instead of a scratch one", "--cwd <folder>"),
  realHome: option(BOOLEAN, "give the hook your HOME instead of a scratch one", "--real-home"),
  realEnv: option(BOOLEAN, "give the hook your environment instead of a small one", "--real-env"),
  isolate: option(BOOLEAN, "run it in a sandbox: no network, lasting writes or secrets", "--isolate"),
  findInterpreter: option(
    BOOLEAN,
    "where a #! interpreter is missing, use the one of that name on PATH",
    "--find-interpreter",
  ),
  sourceHints: option(
    BOOLEAN,
    "try the events, variables, caps and deadlines that the hook's source names",
    "--no-source-hints",
  ),
  explore: option(BOOLEAN, "send guessed events, such as a force push, even with no sandbox", "--explore"),
  signal,
};
export interface ProbeOptions extends ObjectOf<typeof PROBE_OPTIONS> {}

const { checks, failOn, platforms, sizes, env, sourceHints, explore } = PROBE_OPTIONS;

export const DISCOVER_OPTIONS = {
  user: option(BOOLEAN, "add the configs and installed plugins in your home", "--user"),
  caller: option(
    choice(...CALLER_NAMES),
    "only this caller's hooks; a named file is read as its",
    "--caller <name>",
  ),
  trust: option(
    BOOLEAN,
    "run the hooks without isolation, and follow links out of the scanned folders",
    "--trust",
  ),
  config: option<string | false>(
    { anyOf: [PATH, { const: false }], title: "a path, or false" },
    "use this hookproof.json for all hooks",
    "--config <file>",
  ),
};
export interface DiscoverOptions extends ObjectOf<typeof DISCOVER_OPTIONS> {}

export const SCAN_OPTIONS = {
  ...DISCOVER_OPTIONS,
  jobs: option<number>(
    { type: "integer", minimum: 1, maximum: 256, title: "a whole number from 1 to 256" },
    "hooks to run at once (default: three for each core, at most 16)",
    "--jobs <count>",
  ),
  only: option(
    TEXT,
    "only the hooks whose command, file or event holds this text, and the cases whose name does",
    "--only <text>",
  ),
  cases: option(BOOLEAN, "only the cases and pins, once each", "--cases"),
  writeBaseline: option(
    BOOLEAN,
    "record today's findings in hookproof-baseline.json, so that only new ones fail",
    "--write-baseline",
  ),
  real: option<boolean | CallerName>(
    { anyOf: [BOOLEAN, choice(...CALLER_NAMES)], title: "true, or the name of a caller" },
    "have the installed agents, or just this one, attempt the cases and what the hooks refuse",
    "--real [caller]",
  ),
  checks,
  failOn,
  platforms,
  sizes,
  env,
  timeout: option(
    SECONDS,
    "seconds for one trial (default: the hook's own, at most 60; else 10)",
    "--timeout <seconds>",
  ),
  sourceHints,
  explore,
  signal,
  confirm: option(
    callback<(hooks: readonly FoundHook[], problem: string) => boolean | Promise<boolean>>(),
    "asked where isolation cannot be had: may these hooks run without it?",
  ),
  onProgress: option(
    callback<(done: number, total: number) => void>(),
    "called before the first hook runs, and after each",
  ),
};
export interface ScanOptions extends ObjectOf<typeof SCAN_OPTIONS> {}

/** Of `probe caller`. */
export const CALLER_OPTIONS = {
  install: option(
    WORD,
    "put the spy where the caller looks for its hook, and restore what was there",
    "--install <path>",
  ),
  save: option(PATH, "keep the events for --payload, readable by you alone", "--save <folder>"),
  input: option<string | Uint8Array>(
    { anyOf: [STRING, { instanceOf: "Uint8Array" }], title: "text or bytes" },
    "the command's stdin, the same in every run",
  ),
  timeout: option(SECONDS, "seconds for one run of the command (default: 60)", "--timeout <seconds>"),
  idle: option(SECONDS, "how long the spy waits for EOF, or to be read (default: 5)", "--idle <seconds>"),
  cwd: option(PATH, "run the command in this folder", "--cwd <folder>"),
  signal,
};
export interface CallerOptions extends ObjectOf<typeof CALLER_OPTIONS> {}

export const AUDIT_OPTIONS = {
  require: option(listOf(WORD), "exit 1 unless these proofs are truly build inputs", "--require <name>"),
  recursive: option(
    BOOLEAN,
    "cover all that the targets are built from, and list hooks with no proof",
    "-r, --recursive",
  ),
  file: option(PATH, "the targets are attributes of this Nix file", "-f, --file <file>"),
  expr: option(WORD, "the targets are attributes of this Nix expression", "--expr <expression>"),
  nix: option(PATH, "the nix to run (default: the one on PATH)", "--nix <program>"),
  nixArgs: option(listOf(WORD), "flags for Nix, such as --override-input and its values"),
  signal,
};
export interface AuditOptions extends ObjectOf<typeof AUDIT_OPTIONS> {}

export const FORMAT_OPTIONS = { colour: option(BOOLEAN, "colour the text for a terminal") };
export interface FormatOptions extends ObjectOf<typeof FORMAT_OPTIONS> {}
