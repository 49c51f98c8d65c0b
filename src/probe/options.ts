import { statSync } from "node:fs";
import { resolve } from "node:path";
import { generic } from "../callers/generic.js";
import type { Caller } from "../callers/types.js";
import { ProbeError } from "../errors.js";
import type { Environment } from "../trial/types.js";
import { DEFAULT_SIZES, parseSize } from "./size.js";

export interface ProbeOptions {
  /** `drain` proves only that the hook starts, reads its whole event and ends. Default: `all`. */
  checks?: "drain" | "all";
  /** Bytes, or text such as "300K". Default: 1K, 300K and 2M. */
  sizes?: readonly (number | string)[];
  /** Set in every trial. */
  env?: Environment;
  /** Seconds for one trial. Default: 10. */
  timeout?: number;
  /** The folder to run the hook in. Default: an empty scratch folder. */
  cwd?: string;
  /** Gives the hook your HOME instead of a scratch one. */
  realHome?: boolean;
  /** Gives the hook your environment, but for HOME and TMPDIR. */
  realEnv?: boolean;
  /** Where a script's interpreter is missing, uses the program of that name on the hook's PATH. */
  findInterpreter?: boolean;
  /** Ends the hook, removes the scratch files and rejects. */
  signal?: AbortSignal;
}

/** Options, checked and with their defaults. */
export interface Settings {
  checks: "drain" | "all";
  /** Ascending. */
  sizes: readonly number[];
  env: Environment;
  timeoutMs: number;
  cwd: string | undefined;
  realHome: boolean;
  realEnv: boolean;
  findInterpreter: boolean;
  caller: Caller;
  event: string;
  signal: AbortSignal | undefined;
}

const DEFAULT_TIMEOUT_SECONDS = 10;
const TIMEOUT_LIMIT_SECONDS = 86_400;

export async function settingsOf(options: ProbeOptions): Promise<Settings> {
  const caller = generic;
  const sizes = options.sizes?.length ? options.sizes.map(parseSize) : DEFAULT_SIZES;
  return {
    checks: oneOf("checks", options.checks ?? "all", ["drain", "all"]),
    sizes: [...new Set(sizes)].sort((a, b) => a - b),
    env: checkedEnvironment(options.env ?? {}),
    timeoutMs: checkedTimeout(options.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
    cwd: options.cwd === undefined ? undefined : checkedFolder(options.cwd),
    realHome: options.realHome ?? false,
    realEnv: options.realEnv ?? false,
    findInterpreter: options.findInterpreter ?? false,
    caller,
    event: caller.defaultEvent,
    signal: options.signal,
  };
}

export function oneOf<T extends string>(name: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw new ProbeError(`unknown ${name} "${value}": choose from ${choices.join(", ")}`);
}

function checkedEnvironment(env: Environment): Environment {
  for (const [name, value] of Object.entries(env)) {
    if (!/^[A-Za-z_]\w*$/.test(name)) throw new ProbeError(`"${name}" is not the name of a variable`);
    if (typeof value !== "string" || value.includes("\0")) {
      throw new ProbeError(`the value of ${name} must be text without NUL`);
    }
  }
  return env;
}

function checkedTimeout(seconds: number): number {
  if (typeof seconds === "number" && seconds > 0 && seconds <= TIMEOUT_LIMIT_SECONDS) return seconds;
  throw new ProbeError(`timeout "${seconds}" must be above 0 and at most ${TIMEOUT_LIMIT_SECONDS} seconds`);
}

function checkedFolder(folder: string): string {
  try {
    if (statSync(folder).isDirectory()) return resolve(folder);
  } catch {
    // Reported below, like a file.
  }
  throw new ProbeError(`cwd ${folder} is not a folder`);
}
