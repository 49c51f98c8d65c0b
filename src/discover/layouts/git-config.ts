import { spawnSync } from "node:child_process";
import { dirname, resolve } from "node:path";
import { homeFolder } from "../../callers/home.js";
import { findProgram } from "../../support/find-program.js";
import type { Finder } from "../find/finder.js";
import { BrokenFile } from "../syntax/node.js";
import { readText } from "../syntax/read.js";

const INCLUDE_LIMIT = 10;

/**
 * `core.hooksPath` in a repository's config. git is used only as a parser: it is handed the text,
 * and never opens the repository, whose config could name programs to run and files to read.
 */
export function localHooksPath(finder: Finder, file: string, depth = 0): string | undefined {
  let hooksPath: string | undefined;
  for (const [key, value] of finder.open(file, settingsIn) ?? []) {
    if (key === "core.hookspath") hooksPath = withHome(value);
    if (key !== "include.path" || depth === INCLUDE_LIMIT) continue;
    const included = resolve(dirname(file), withHome(value));
    if (!finder.holds(included)) {
      finder.report(
        "warning",
        file,
        undefined,
        `its include ${value} is outside the scanned folder, and not read`,
      );
    } else if (finder.isNew("include", file, included)) {
      hooksPath = localHooksPath(finder, included, depth + 1) ?? hooksPath;
    }
  }
  return hooksPath;
}

/** `core.hooksPath` in the user's and the system's config. */
export function userHooksPath(): string | undefined {
  const value = git(["config", "--null", "--get", "core.hooksPath"])?.stdout.split("\0")[0];
  return value ? withHome(value) : undefined;
}

function settingsIn(file: string): [key: string, value: string][] {
  const text = readText(file, "any encoding");
  if (!/hookspath|include/i.test(text)) return [];
  const result = git(["config", "--file", "-", "--no-includes", "--null", "--list"], text);
  if (result === undefined)
    throw new BrokenFile("it may set core.hooksPath, and git is not on PATH to read it");
  if (result.status !== 0) {
    const line = /line (\d+)/.exec(result.stderr)?.[1];
    throw new BrokenFile("it is not a git config", line === undefined ? undefined : Number(line));
  }
  return result.stdout.split("\0").map((setting) => {
    const [key = "", ...value] = setting.split("\n");
    return [key, value.join("\n")];
  });
}

function git(
  args: string[],
  input = "",
): { status: number | null; stdout: string; stderr: string } | undefined {
  const program = findProgram("git", process.env.PATH ?? "");
  if (program === undefined) return undefined;
  // Under a git hook, GIT_DIR names the repository. This one is none, so git looks for no other.
  const env = { ...process.env, GIT_DIR: "/dev/null", LC_ALL: "C" };
  const result = spawnSync(program, args, {
    cwd: "/",
    env,
    input,
    encoding: "utf8",
    maxBuffer: 1e8,
    timeout: 30_000,
  });
  return result.stdout === null ? undefined : result;
}

function withHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, homeFolder);
}
