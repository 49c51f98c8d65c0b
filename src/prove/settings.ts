import type { ProbeOptions } from "../model/options.js";
import { DEFAULT_SIZES, parseSize } from "../model/size.js";
import { check } from "../model/validate.js";
import type { Environment, Waiver } from "../model/values.js";
import { ProbeError } from "../support/errors.js";
import { checkedFolder } from "./choices.js";
import { chooseEvent, type EventChoice } from "./event-choice.js";

export type { ProbeOptions, Waiver };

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

export async function settingsOf(options: ProbeOptions): Promise<Settings> {
  check("probe", options);
  const { checks = "all", expect } = options;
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
    timeoutMs: (options.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
    timeoutChosen: options.timeout !== undefined,
    expect,
    env: options.env ?? {},
    envCases: options.envCases ?? [],
    sourceHints: options.sourceHints ?? true,
    waivers: (options.ignore ?? []).map((code) =>
      typeof code === "string" ? { code, reason: "ignored on request" } : code,
    ),
    cwd: options.cwd === undefined ? undefined : checkedFolder(options.cwd),
    realHome: options.realHome ?? false,
    realEnv: options.realEnv ?? false,
    isolate: options.isolate ?? false,
    findInterpreter: options.findInterpreter ?? false,
    signal: options.signal,
    ...(await chooseEvent(options)),
  };
}
