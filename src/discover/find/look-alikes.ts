import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { COMMAND_KEYS } from "../../callers/agents.js";
import { isGitHookName } from "../../callers/git/hooks.js";
import { attempt } from "../../support/errors.js";
import { readStart } from "../../support/read-start.js";

const MOST = { folders: 3000, files: 5 };
const NOT_ENTERED = [".git", "node_modules"];

/** Files under a folder that seem to register hooks, where no caller looks for them. */
export function lookAlikesUnder(root: string): string[] {
  const [folders, files]: [string[], string[]] = [[root], []];
  for (const [index, folder] of folders.entries()) {
    if (index === MOST.folders || files.length >= MOST.files) break;
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !NOT_ENTERED.includes(entry.name)) folders.push(path);
      else if (entry.isFile() && looksLikeConfig(path)) files.push(path);
    }
  }
  return files.slice(0, MOST.files);
}

function looksLikeConfig(path: string): boolean {
  if (isGitHookName(basename(path))) return basename(path).includes("-");
  if (!/(?:hook|setting|config).*\.(?:json|toml)/i.test(basename(path))) return false;
  const text = String(readStart(path, 100_000) ?? "");
  return (
    /\bhooks\b/.test(text) &&
    COMMAND_KEYS.some((key) => new RegExp(`"${key}"\\s*:|^${key}\\s*=`, "m").test(text))
  );
}
