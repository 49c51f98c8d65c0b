import { describe, expect, test } from "vitest";
import { DRAINS, grouped, json, scanJson } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";
import { findingsOf } from "../helpers/probe.js";

const GUARD = "case $(cat) in *--force*) echo No. >&2; exit 2;; esac";
const PUSH = { tool_name: "Bash", tool_input: { command: "git push --force" } };
const context = (length) =>
  `cat >/dev/null; printf '{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"%0${length}d"}}' 0`;

async function scanned({ event = "PreToolUse", matcher, top, rule = {}, waivers, ...handler }) {
  const hooks = { [event]: [{ matcher, hooks: [{ type: "command", command: GUARD, ...handler }] }] };
  const project = folderWith({
    ".claude/settings.json": json({ ...top, hooks }),
    "hookproof.json": json({ version: 1, hooks: [rule], waivers }),
  });
  return (await scanJson(project, ["--trust", "--size", "1K"])).hooks[0];
}

describe.concurrent("the way to a hook", () => {
  test.for([
    [{ matcher: "Bash", rule: { deny: [PUSH] } }, []],
    [{ matcher: "Edit", rule: { deny: [PUSH] } }, ["error never-runs"]],
    [{ matcher: "Edit", rule: { allow: [PUSH] } }, []],
    [{ matcher: "Bash(git push*)" }, ["error never-runs"]],
    [{ matcher: "Teleporter" }, ["warning never-runs"]],
    [{ event: "pretooluse" }, ["error never-runs"]],
    [{ event: "BeforeLunch" }, ["warning never-runs"]],
    [{ if: "Bash(git push*)", rule: { deny: [PUSH] } }, []],
    [{ if: "Bash(rm *)", rule: { deny: [PUSH] } }, ["error never-runs"]],
    [{ top: { disableAllHooks: true } }, ["warning never-runs"]],
    [{ top: { disableAllHooks: true }, rule: { deny: [PUSH] } }, ["error never-runs"]],
    [{ timeout: "5" }, ["error never-runs"]],
    [{ async: true }, []],
    [{ async: true, rule: { deny: [PUSH] } }, ["error cannot-block"]],
    [{ event: "SessionEnd", command: "cat >/dev/null; sleep 1.7" }, ["error hang"]],
    [{ event: "SessionStart", command: context(9000) }, []],
    [{ event: "SessionStart", command: context(30_000) }, ["warning bad-output"]],
  ])("%j gives %j", async ([config, expected]) => {
    expect(findingsOf(await scanned(config))).toEqual(expected);
  });

  test("a hook under a dead name gets the right one, and is still proven", async () => {
    const hook = await scanned({ matcher: "bash", command: "true" });
    expect(findingsOf(hook)).toEqual(["error unread-stdin", "error never-runs"]);
    expect([hook.matcher, hook.findings[1].fix]).toEqual(["bash", 'Did you mean "Bash"?']);
  });

  test("a hook that does not start in a subfolder is not also blamed for its unread event", async () => {
    const project = folderWith({ ".codex/hooks.json": grouped("Stop", "./h"), h: DRAINS });
    const [hook] = (await scanJson(project, ["--trust", "--size", "1K"])).hooks;
    expect(findingsOf(hook)).toEqual(["warning folder-sensitive"]);
  });

  test("no waiver makes a pass of a denial that never reaches the hook", async () => {
    const waivers = [{ code: "never-runs", reason: "known" }];
    expect((await scanned({ matcher: "Edit", rule: { deny: [PUSH] }, waivers })).status).toBe("not-proven");
  });
});
