import { statSync } from "node:fs";
import { resolve } from "node:path";
import { ProbeError } from "../errors.js";
import type { Environment } from "../trial/types.js";

const LIMIT_SECONDS = 86_400;

export function oneOf<T extends string>(name: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw new ProbeError(`unknown ${name} "${value}": choose from ${choices.join(", ")}`);
}

export function checkedEnvironment(env: Environment): Environment {
  for (const [name, value] of Object.entries(env)) {
    if (!/^[A-Za-z_]\w*$/.test(name)) throw new ProbeError(`"${name}" is not the name of a variable`);
    if (typeof value !== "string" || value.includes("\0")) {
      throw new ProbeError(`the value of ${name} must be text without NUL`);
    }
  }
  return env;
}

export function checkedSeconds(name: string, seconds: number): number {
  if (typeof seconds === "number" && seconds > 0 && seconds <= LIMIT_SECONDS) return seconds;
  throw new ProbeError(`${name} "${seconds}" must be above 0 and at most ${LIMIT_SECONDS} seconds`);
}

export function checkedFolder(folder: string): string {
  try {
    if (statSync(folder).isDirectory()) return resolve(folder);
  } catch {
    // Reported below, like a file.
  }
  throw new ProbeError(`${folder} is not a folder`);
}
