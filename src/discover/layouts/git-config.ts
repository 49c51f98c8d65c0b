import { dirname, resolve } from "node:path";
import { execaSync } from "execa";
import type { Host } from "../../support/host.js";
import type { Finder } from "../find/finder.js";
import { BrokenFile } from "../syntax/node.js";
import { readText } from "../syntax/read.js";
import type { GitSetting } from "./git-commands.js";

const INCLUDE_LIMIT = 10;

/**
 * The settings of a repository's config, as far as they may bear on hooks. git is used only as a parser: it is
 * handed the text, and never opens the repository, whose config could name programs to run and files to read.
 */
export function localSettings(finder: Finder, file: string, depth = 0): GitSetting[] {
  const { host } = finder;
  return (finder.open(file, () => settingsIn(file, host)) ?? []).flatMap(([key, value]): GitSetting[] => {
    if (key !== "include.path" || depth === INCLUDE_LIMIT) return [[key, value]];
    const included = resolve(dirname(file), withTilde(value, host));
    const outside = `its include ${value} is outside the scanned folder, and not read`;
    if (!finder.holds(included)) finder.report("warning", file, undefined, outside);
    return finder.holds(included) && finder.isNew("include", file, included)
      ? localSettings(finder, included, depth + 1)
      : [];
  });
}

/** Those of the user's and the system's config. */
export function userSettings(host: Host): GitSetting[] {
  return parsed(gitConfig(["--get-regexp", "^(core\\.hookspath|hook\\..*)$"], host).stdout ?? "");
}

export function hooksPathIn(settings: readonly GitSetting[], host: Host): string | undefined {
  const value = settings.findLast(([key]) => key === "core.hookspath")?.[1];
  return value === undefined ? undefined : withTilde(value, host);
}

function settingsIn(file: string, host: Host): [key: string, value: string][] {
  const text = readText(file, "any encoding");
  if (!/hookspath|include|\[hook/i.test(text)) return [];
  const result = gitConfig(["--file", "-", "--no-includes", "--list"], host, text);
  if (result.code === "ENOENT")
    throw new BrokenFile("it may set core.hooksPath, and git is not on PATH to read it");
  if (result.exitCode !== 0) {
    const line = /line (\d+)/.exec(result.stderr)?.[1];
    throw new BrokenFile("it is not a git config", line === undefined ? undefined : Number(line));
  }
  return parsed(result.stdout);
}

function parsed(list: string): [key: string, value: string][] {
  return list.split("\0").map((setting) => {
    const [key = "", ...value] = setting.split("\n");
    return [key, value.join("\n")];
  });
}

function gitConfig(args: string[], host: Host, input = "") {
  // Under a git hook, GIT_DIR names the repository. This one is none, so git looks for no other.
  const env = { ...host.env, GIT_DIR: "/dev/null", LC_ALL: "C" };
  const options = { cwd: "/", env, extendEnv: false, input, timeout: 30_000, reject: false };
  return execaSync("git", ["config", "--null", ...args], options);
}

/** git expands no $HOME. */
function withTilde(path: string, { home }: Host): string {
  return path.replace(/^~(?=\/|$)/, () => home);
}
