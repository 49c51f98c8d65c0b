import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { claude } from "./claude.mjs";
import { codex } from "./codex.mjs";
import { copilot } from "./copilot.mjs";
import { gemini } from "./gemini.mjs";

const modules = fileURLToPath(new URL("../node_modules", import.meta.url));
const platform = `${process.platform}-${process.arch}`;

/** The pinned agents. `caller` names the profile that each is held against. */
export const AGENTS = {
  "codex-0.145": pinned("codex-0.145", "codex", codex, codexProgram),
  "codex-0.154": pinned("codex-0.154", "codex", codex, codexProgram),
  "codex-current": pinned("codex-current", "codex", codex, codexProgram),
  // Its install script, which is not run, only copies this file.
  claude: pinned("@anthropic-ai/claude-code", "claude", claude, (folder) => [`${folder}-${platform}/claude`]),
  gemini: pinned("@google/gemini-cli", "gemini", gemini, (folder) => [
    process.execPath,
    join(folder, "bundle/gemini.js"),
  ]),
  copilot: pinned("@github/copilot", "copilot", copilot, (folder) => [`${folder}-${platform}/copilot`]),
};

function pinned(name, caller, recipe, programIn) {
  const folder = join(modules, name);
  const manifest = join(folder, "package.json");
  const installed = existsSync(manifest);
  const version = installed ? JSON.parse(readFileSync(manifest, "utf8")).version : undefined;
  return { ...recipe, caller, installed, version, program: () => programIn(folder) };
}

function codexProgram(folder) {
  return [process.execPath, join(folder, "bin/codex.js")];
}
