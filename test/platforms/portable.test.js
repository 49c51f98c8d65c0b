import { describe, expect, onTestFinished, test, vi } from "vitest";
import { scan } from "../../src/index.js";
import { json, lacksSandbox } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";
import { lacks } from "../helpers/tools.js";
import { HOOKS, MORE } from "./hooks.js";

const MATCHERS = { PreToolUse: "Bash", PostToolUse: "Write" };

function projectOf({ hook, files, event = "PreToolUse", rules = { platforms: ["linux", "macos"] } }) {
  const handler = { type: "command", command: '"$CLAUDE_PROJECT_DIR"/hook' };
  const settings = json({ hooks: { [event]: [{ matcher: MATCHERS[event], hooks: [handler] }] } });
  return {
    ...(event === "pre-commit"
      ? { ".githooks/pre-commit": hook }
      : { hook, ".claude/settings.json": settings }),
    "hookproof.json": json({ version: 1, ...rules }),
    ...files,
  };
}

/** Each finding as its severity and line, with its code if that is another. */
async function found(files) {
  const { hooks } = await scan([folderWith(files)], { sizes: ["1K"] });
  return hooks
    .flatMap(({ findings }) => findings)
    .map(({ severity, code, at }) => `${severity} ${at?.line}${code === "not-portable" ? "" : ` ${code}`}`);
}

describe.skipIf(lacks("jq", "python3.9") || lacksSandbox)("for Linux and a Mac", () => {
  test.for(Object.keys(HOOKS))("%s is found at its line, and passes once it is mended", async (name) => {
    const { mend, ...sample } = HOOKS[name];
    const broken = projectOf(sample);
    const mended = Object.fromEntries(
      Object.entries(broken).map(([path, text]) => [path, text.replace(...mend)]),
    );
    expect([await found(broken), await found(mended)]).toEqual([[sample.found], []]);
  });

  test.for(Object.entries(MORE))("%s", async ([, [sample, findings]]) => {
    expect(await found(projectOf(sample))).toEqual(findings);
  });

  test("a fallback counts where this machine has the program after all", async () => {
    const hook = "#!/bin/bash\nif command -v md5 >/dev/null; then md5; else cksum; fi >/dev/null\n";
    vi.stubEnv("PATH", `${folderWith({ md5: "#!/bin/sh\ncksum\n" })}:${process.env.PATH}`);
    onTestFinished(() => vi.unstubAllEnvs());
    expect(await found(projectOf({ hook, event: "SessionStart" }))).toEqual([]);
  });

  test("a plugin is held to both with no config", async () => {
    const {
      "hookproof.json": _,
      ".claude/settings.json": hooks,
      hook,
    } = projectOf(HOOKS["timeout around the read"]);
    const plugin = {
      ".claude-plugin/plugin.json": json({ name: "guard" }),
      "hooks/hooks.json": hooks.replace("PROJECT_DIR", "PLUGIN_ROOT"),
      hook,
    };
    expect(await found(plugin)).toEqual(["error 2"]);
  });
});
