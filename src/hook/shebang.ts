import { basename } from "node:path";
import { readStart } from "../support/read-start.js";

export interface Shebang {
  /** The path after #!. */
  program: string;
  /** The rest of the line, which Linux passes as one argument. */
  argument: string | undefined;
  /** The program that `env` is asked for, or else `program`. */
  interpreter: string;
  viaEnv: boolean;
}

export function readShebang(path: string): Shebang | undefined {
  const start = readStart(path, 512)?.toString("utf8") ?? "";
  const [, program, rest] = /^#![ \t]*([^ \t\n]+)[ \t]*([^\n]*)/.exec(start) ?? [];
  if (program === undefined) return undefined;
  const argument = rest?.replace(/[ \t]+$/, "") || undefined;
  const asked = argument
    ?.replace(/^-S/, "")
    .split(/[ \t]+/)
    .find((word) => word !== "" && !word.startsWith("-") && !word.includes("="));
  const viaEnv = basename(program) === "env" && asked !== undefined;
  return { program, argument, interpreter: viaEnv ? asked : program, viaEnv };
}
