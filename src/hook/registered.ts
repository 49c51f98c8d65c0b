import type { FoundHook } from "../model/discovery.js";
import type { Target } from "./target.js";

/** A hook with no project runs in whichever one is open, so its relative paths may lead nowhere real. */
const NO_PROJECT = "/var/empty";

/** How the hook's caller would start it. */
export function targetOfFound(hook: FoundHook, fillsArguments = false): Target {
  const { command, argv, project, cwd, pluginRoot, origin } = hook;
  const launch: Target["launch"] =
    argv === undefined ? { kind: "shell", line: hook.line ?? command } : { kind: "exec", argv };
  const base = project ?? hook.base ?? NO_PROJECT;
  return { command, launch, placeholders: fillsArguments, base, project, cwd, pluginRoot, origin };
}
