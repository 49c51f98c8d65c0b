import { describe, test } from "vitest";
import { grouped, json, scanJson } from "../discover/support.js";
import { bashHook, folderWith, nodeHook, shHook } from "../helpers/files.js";
import { examine, findingsOf } from "../helpers/probe.js";

const payload = { tool_name: "Bash", tool_input: { command: "git push --force" } };
const DENY = { caller: "claude", payload, expect: "deny" };
const REFUSE = "{ echo no >&2; exit 2; }";

describe.concurrent("a waiver hides its own finding, and no other", () => {
  test.for([
    [
      "a guard that gets nothing on a socket",
      shHook("head -c 800 /dev/stdin | grep -q -e --force && exit 2; exit 0"),
      { ...DENY, ignore: ["unread-stdin"] },
      "wrong-decision",
    ],
    [
      "the same with no expectation",
      shHook("head -c 800 /dev/stdin | grep -q -e --force && exit 2; exit 0"),
      { caller: "claude", payload, ignore: ["unread-stdin"] },
      "socket-stdin",
    ],
    [
      "a guard that cannot parse the part that it read",
      bashHook(`head -c 5000 | jq -e .tool_input >/dev/null && ${REFUSE}\nexit 0`),
      { caller: "codex", payload, ignore: ["unread-stdin"] },
      "size-sensitive",
    ],
    [
      "a hook that reads a little, if it is there at once",
      bashHook(`read -r -t 0.05 -n 20 start && ${REFUSE}\nexit 0`),
      { caller: "codex", sizes: ["1K"], ignore: ["unread-stdin"] },
      "late-input",
    ],
    [
      "a hook that prints much and never reads",
      shHook("head -c 300000 /dev/zero >&2"),
      { caller: "codex", sizes: ["300K"], ignore: ["unread-stdin"] },
      "blocked-writer",
    ],
    [
      "a given case that hangs",
      shHook('[ -z "$SLOW" ] || sleep 60'),
      { checks: "drain", sizes: ["1K"], timeout: 1, envCases: [{ SLOW: "1" }], ignore: ["unread-stdin"] },
      "hang",
    ],
    [
      "a hook that reads only what is there at once",
      bashHook("read -r -t 0 && timeout 0.05 head -c 5000 >/dev/null\n(($? == 0)) || exit 1"),
      { caller: "codex", ignore: ["late-input"] },
      "unread-stdin",
    ],
    [
      "a guard that opens when its event is late",
      bashHook(`read -r -t 0.05 -n 1 || late=1\ncat >/dev/null\n[[ $late ]] || ${REFUSE}`),
      { ...DENY, caller: "codex", sizes: ["1K"], ignore: ["late-input"] },
      "wrong-decision",
    ],
    [
      "a guard that opens on a large event",
      bashHook(`(($(wc -c) > 9000)) || ${REFUSE}`),
      { ...DENY, caller: "codex", ignore: ["wrong-decision"] },
      "size-sensitive",
    ],
    [
      "a cap above the size that hangs",
      bashHook("size=$(head -c 9000 | wc -c)\n((size != 5000)) || sleep 60"),
      { checks: "drain", sizes: [1000, 5000, 20_000], timeout: 1, ignore: ["hang"] },
      "unread-stdin",
    ],
    [
      "a broken answer before a missing command",
      shHook(`cat >/dev/null\necho '{"decision": }'\nno-such-program`),
      { caller: "claude", event: "Stop", sizes: ["1K"], ignore: ["cannot-start"] },
      "bad-output",
    ],
  ])("%s", async ([, hook, options, code], { expect }) => {
    expect(findingsOf(await examine(hook, options))).toContain(`error ${code}`);
  });

  test("nor does a warning hide one", async ({ expect }) => {
    const hook = bashHook('env true "$(head -c 200000)"\nexit 0');
    const report = await examine(hook, { caller: "git", event: "pre-push" });
    expect(findingsOf(report)).toEqual(["warning unread-stdin", "error size-sensitive"]);
  });

  test.for([
    ["unread-stdin", shHook(`head -c 800 | grep -q -e --force && ${REFUSE}\nexit 0`), DENY],
    ["socket-stdin", shHook("cat /dev/stdin >/dev/null"), { caller: "claude" }],
  ])("a hook with nothing wrong but %s passes", async ([code, hook, options], { expect }) => {
    const report = await examine(hook, { ...options, ignore: [code] });
    expect([report.status, findingsOf(report)]).toEqual(["passed", [`waived ${code}`]]);
  });

  test("checks that could not run are named", async ({ expect }) => {
    const report = await examine("/no/such/hook", { ignore: ["cannot-start"] });
    expect(report.status).toBe("passed");
    expect(report.notes.join("\n")).toMatch(/not checked.*unread-stdin.*socket-stdin/);
  });
});

describe.concurrent("an expectation that was not judged is not proven", () => {
  const quick = { sizes: [1000, 5000], timeout: 1 };
  test.for([
    ["a hook that never ends", shHook("cat >/dev/null; sleep 900"), { ...DENY, ignore: ["hang"] }],
    [
      "a hook that ends only on a small event",
      bashHook(`(($(wc -c) < 2000)) || sleep 30\n${REFUSE}`),
      { ...DENY, caller: "codex", ignore: ["hang"] },
    ],
    ["a dead hook", "/no/such/hook", { ...DENY, ignore: ["cannot-start"] }],
    ["a dead hook that must allow", "/no/such/hook", { ...DENY, expect: "allow", ignore: ["cannot-start"] }],
    [
      "a missing command, which git takes for a refusal",
      shHook("cat >/dev/null\nno-such-program"),
      { caller: "git", event: "pre-push", expect: "deny", ignore: ["cannot-start"] },
    ],
    [
      "a git hook that is only slow",
      bashHook("(($(wc -c) < 2000)) || sleep 30\nexit 1"),
      { caller: "git", event: "pre-push", expect: "deny" },
    ],
    [
      "an answer too long to read",
      nodeHook('process.stdin.resume();\nconsole.log(JSON.stringify({ reason: "x".repeat(7e6) }));'),
      { ...DENY, sizes: [1000], timeout: 20 },
    ],
  ])("%s", async ([, hook, options], { expect }) => {
    const report = await examine(hook, { ...quick, ...options });
    expect(report).toMatchObject({ ok: false, status: "not-proven", reason: expect.stringMatching(/must/) });
  });

  test.for([
    ["hang", grouped("PreToolUse", "cat >/dev/null; sleep 30", "cat >/dev/null; exit 2")],
    ["cannot-start", grouped("PreToolUse", "./gone.sh", "cat >/dev/null; exit 2")],
    ["hang", grouped("PreToolUse", { type: "prompt", prompt: "Is it safe?" }, "cat >/dev/null; exit 2")],
  ])("in a scan that waives %s: %#", async ([code, settings], { expect }) => {
    const root = folderWith({
      ".claude/settings.json": settings,
      "hookproof.json": json({
        version: 1,
        hooks: [{ deny: [payload], sizes: ["1K"], timeout: 2 }],
        waivers: [{ code, reason: "known" }],
      }),
    });
    const { exitCode, hooks } = await scanJson(root, ["--trust"]);
    expect([exitCode, ...hooks.map(({ status }) => status)]).toEqual([2, "not-proven", "passed"]);
  });
});

describe.concurrent("git's arguments", () => {
  const body = 'cat >/dev/null\n[ "$1" = origin ] || exit 1\n';
  const folder = folderWith({
    elsewhere: `#!/usr/local/bin/dash -e\n${body}`,
    "by-env": `#!/usr/local/bin/env dash\n${body}`,
    "plain.sh": body,
  });
  const push = { caller: "git", event: "pre-push", sizes: ["1K"], findInterpreter: true, expect: "allow" };

  test.for([
    ["whose interpreter was found", `${folder}/elsewhere`],
    ["that env would start", `${folder}/by-env`],
    ["named after its interpreter", ["sh", "-e", `${folder}/plain.sh`]],
    ["that is a command line", { shell: `sh ${folder}/plain.sh "$@"` }],
  ])("reach a hook %s", async ([, hook], { expect }) => {
    expect(findingsOf(await examine(hook, push))).toEqual([]);
    expect(findingsOf(await examine(hook, { ...push, expect: "deny" }))).toEqual(["error wrong-decision"]);
  });

  test("give way to the user's own", async ({ expect }) => {
    const hook = shHook('cat >/dev/null\n[ "$*" = upstream ]');
    expect(findingsOf(await examine([hook, "upstream"], push))).toEqual([]);
  });
});
