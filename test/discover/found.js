import { afterEach, beforeEach, vi } from "vitest";
import { discover } from "../../src/index.js";
import { folderWith } from "../helpers/files.js";
import { linesOf, rowOf } from "./support.js";

beforeEach(() => {
  vi.stubEnv("HOME", folderWith());
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  const homes = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "XDG_CONFIG_HOME"];
  for (const name of [...homes, "GIT_CONFIG_GLOBAL"]) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

/** Discovers from within `root`, which is a folder or the files for a new one. */
export async function found(root, paths = [], options = {}) {
  const folder = typeof root === "string" ? root : folderWith(root);
  const before = process.cwd();
  process.chdir(folder);
  try {
    const { hooks, problems } = await discover(paths, options);
    return { root: folder, hooks, rows: hooks.map(rowOf), problems: linesOf(problems) };
  } finally {
    process.chdir(before);
  }
}
