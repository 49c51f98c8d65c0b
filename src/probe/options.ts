import type { CallerName } from "../callers/types.js";
import { ProbeError } from "../errors.js";
import { FINDING_CODES, type FindingCode } from "../report/types.js";
import type { Environment } from "../trial/types.js";
import { checkedEnvironment, checkedFolder, checkedSeconds, oneOf } from "./choices.js";
import { chooseEvent, type EventChoice } from "./event-choice.js";
import { DEFAULT_SIZES, parseSize } from "./size.js";

export interface Waiver {
  code: FindingCode;
  reason: string;
}

export interface ProbeOptions {
  /** `drain` proves only that the hook starts, reads its whole event and ends. Default: `all`. */
  checks?: "drain" | "all";
  /** Bytes, or text such as "300K". Default: 1K, 300K and 2M, and more than any cap in the source. */
  sizes?: readonly (number | string)[];
  /** Seconds for one trial. Default: 10. */
  timeout?: number;
  /** Default: a PostToolUse-like event, over both a pipe and a socket. */
  caller?: CallerName;
  event?: string;
  /** The matcher that the hook is registered with, such as "Edit|Write". The event is made to fit. */
  matcher?: string;
  /** Your own event, which is completed and padded: an object, or lines of text for git. */
  payload?: Readonly<Record<string, unknown>> | string;
  payloadFile?: string;
  /** The decision that the event must get, at every size and on every kind of stdin. */
  expect?: "deny" | "allow";
  /** Set in every trial. */
  env?: Environment;
  /** Further environments in which the hook must drain, each tried by itself. */
  envCases?: readonly Environment[];
  /** Tries the variables, caps and deadlines that the hook's source names. Default: true. */
  sourceHints?: boolean;
  /** Findings that stay in the report, as waived. */
  ignore?: readonly (FindingCode | Waiver)[];
  /** The folder to run the hook in. Default: an empty scratch folder. */
  cwd?: string;
  /** Gives the hook your HOME instead of a scratch one. */
  realHome?: boolean;
  /** Gives the hook your environment, but for HOME and TMPDIR. */
  realEnv?: boolean;
  /** Runs the hook under bubblewrap: no network, no lasting writes, no secrets. Linux only. */
  isolate?: boolean;
  /** Where a script's interpreter is missing, uses the program of that name on the hook's PATH. */
  findInterpreter?: boolean;
  /** Ends the hook, removes the scratch files and rejects. */
  signal?: AbortSignal;
}

/** Options, checked and with their defaults. */
export interface Settings extends EventChoice {
  checks: "drain" | "all";
  /** Ascending. */
  sizes: readonly number[];
  /** The user named the sizes, so no larger one is sent. */
  sizesChosen: boolean;
  timeoutMs: number;
  timeoutChosen: boolean;
  expect: "deny" | "allow" | undefined;
  env: Environment;
  envCases: readonly Environment[];
  sourceHints: boolean;
  waivers: readonly Waiver[];
  cwd: string | undefined;
  realHome: boolean;
  realEnv: boolean;
  isolate: boolean;
  findInterpreter: boolean;
  signal: AbortSignal | undefined;
}

const DEFAULT_TIMEOUT_SECONDS = 10;
/** A misspelt `expect` that was passed over would be a false pass. */
const KNOWN_OPTIONS = Object.keys({
  ...{
    checks: 0,
    sizes: 0,
    timeout: 0,
    caller: 0,
    event: 0,
    matcher: 0,
    payload: 0,
    payloadFile: 0,
    expect: 0,
  },
  ...{ env: 0, envCases: 0, sourceHints: 0, ignore: 0, cwd: 0, realHome: 0, realEnv: 0, isolate: 0 },
  ...{ findInterpreter: 0, signal: 0 },
} satisfies Record<keyof ProbeOptions, 0>);

export async function settingsOf(options: ProbeOptions): Promise<Settings> {
  for (const [name, value] of Object.entries(options))
    if (value !== undefined) oneOf("option", name, KNOWN_OPTIONS);
  const checks = oneOf("checks", options.checks ?? "all", ["drain", "all"]);
  const expect =
    options.expect === undefined ? undefined : oneOf("decision", options.expect, ["deny", "allow"]);
  if (expect !== undefined && checks === "drain") {
    throw new ProbeError("an expected decision needs all checks: the drain checks do not judge decisions");
  }
  if (options.isolate && (options.realHome || options.realEnv)) {
    throw new ProbeError(
      "an isolated hook cannot have the real home or environment; name variables one by one",
    );
  }
  const chosenSizes = (options.sizes ?? []).map(parseSize);
  return {
    checks,
    sizes: chosenSizes.length > 0 ? [...new Set(chosenSizes)].sort((a, b) => a - b) : DEFAULT_SIZES,
    sizesChosen: chosenSizes.length > 0,
    timeoutMs: checkedSeconds("timeout", options.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
    timeoutChosen: options.timeout !== undefined,
    expect,
    env: checkedEnvironment(options.env ?? {}),
    envCases: (options.envCases ?? []).map(checkedEnvironment),
    sourceHints: options.sourceHints ?? true,
    waivers: (options.ignore ?? []).map(waiverOf),
    cwd: options.cwd === undefined ? undefined : checkedFolder(options.cwd),
    realHome: options.realHome ?? false,
    realEnv: options.realEnv ?? false,
    isolate: options.isolate ?? false,
    findInterpreter: options.findInterpreter ?? false,
    signal: options.signal,
    ...(await chooseEvent(options)),
  };
}

function waiverOf(entry: FindingCode | Waiver): Waiver {
  const { code, reason } = typeof entry === "string" ? { code: entry, reason: "ignored on request" } : entry;
  return { code: oneOf("finding code", code, FINDING_CODES), reason };
}
