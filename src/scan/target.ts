import type { Target } from "../target/target.js";
import type { FoundHook } from "./types.js";

/** A hook with no project runs in whichever one is open, so its relative paths may lead nowhere real. */
const NO_PROJECT = "/var/empty";

/** How the hook's caller would start it. */
export function targetOfFound(hook: FoundHook): Target {
  const { command, argv, caller, project, cwd, pluginRoot, origin } = hook;
  const launch: Target["launch"] =
    argv === undefined ? { kind: "shell", line: lineOf(hook) } : { kind: "exec", argv };
  const placeholders = caller === "claude" && argv !== undefined;
  return {
    command,
    launch,
    placeholders,
    base: project ?? hook.base ?? NO_PROJECT,
    project,
    cwd,
    pluginRoot,
    origin,
  };
}

/** The variables that the config gives the hook. */
export function variablesOfFound({ caller, pluginRoot, env }: FoundHook): Record<string, string> {
  return caller === "gemini" && pluginRoot !== undefined ? { extensionPath: pluginRoot, ...env } : { ...env };
}

/** Gemini CLI fills these in as it loads an extension. A path that a shell would read as code stays a variable. */
function lineOf({ command, caller, pluginRoot }: FoundHook): string {
  if (caller !== "gemini" || pluginRoot === undefined) return command;
  const line = command
    .replace(/\$\{(?:\/|pathSeparator)\}/g, "/")
    .replaceAll("${workspacePath}", "${GEMINI_CWD}");
  return /^[\w@%+:,./ -]+$/.test(pluginRoot) ? line.replaceAll("${extensionPath}", pluginRoot) : line;
}
