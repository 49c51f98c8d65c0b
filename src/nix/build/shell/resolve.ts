import { execaSync } from "execa";
import { ProbeError } from "../../../support/errors.js";
import { findProgram } from "../../../support/find-program.js";
import { findTool } from "../../../support/tools.js";
import type { Name } from "./names.js";

let builtins: Set<string> | undefined;

export function isBuiltin({ text, use }: Name): boolean {
  if (text === undefined || (use !== "anywhere" && use !== "no-function")) return false;
  builtins ??= listBuiltins();
  return builtins.has(text);
}

// nixpkgs' small bash has no `compgen`.
function listBuiltins(): Set<string> {
  const bash = findTool("bash");
  if (bash === undefined) throw new ProbeError("`bash` is not on PATH");
  const { stdout } = execaSync(bash, ["--norc", "-c", "enable -a"], { stdin: "ignore" });
  return new Set(stdout.split("\n").map((line) => line.replace("enable ", "")));
}

/** The path that a name stands for: itself if it is one, else what `searchPath` holds. */
export function pathOf(text: string, { use }: Name, searchPath: string): string | undefined {
  if (text.includes("/")) return text;
  return findProgram(text, searchPath) ?? (use === "file" ? text : undefined);
}
