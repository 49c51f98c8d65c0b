import { describe, expect, test } from "vitest";
import { formatReport, probe } from "../../src/index.js";
import { grouped, json, scanJson } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";

const proven = async (shell, options) => (await probe({ shell }, { sizes: ["300K"], ...options })).hooks[0];
const BANNER = "echo Use pnpm.";
const START = { caller: "claude", event: "SessionStart" };
const TOOL = { caller: "claude", event: "PreToolUse" };

describe.concurrent("a finding's consequence", () => {
  test.for([
    [BANNER, START, "unread-stdin none"],
    [BANNER, { ...START, caller: "codex" }, "unread-stdin no-effect"],
    ["true", { ...TOOL, caller: "codex" }, "unread-stdin guard-open"],
    ["true", { caller: "cursor", event: "sessionStart" }, "unread-stdin no-effect"],
    ["true", {}, "unread-stdin no-effect"],
    ["head -c 9000 >/dev/null", TOOL, "unread-stdin guard-open"],
    [`cat | sh -c '[ -n "$SKIP_GUARD" ] && exit 0; cat >/dev/null'`, TOOL, "unread-stdin none"],
    [
      `cat | sh -c '[ -n "$SKIP_GUARD" ] && exec head -c 99 >/dev/null; cat >/dev/null'`,
      TOOL,
      "unread-stdin guard-open",
    ],
    ["./absent", TOOL, "cannot-start guard-open"],
    ["./absent", { caller: "git", event: "pre-push" }, "cannot-start blocks-work"],
    ["cat >/dev/null; sleep 9", { ...TOOL, timeout: 0.5 }, "hang stalls"],
    ["cat >/dev/null; exit 2", { ...TOOL, expect: "allow" }, "wrong-decision blocks-work"],
    ["cat >/dev/null; exit 2", { ...TOOL, expect: "ask" }, "wrong-decision blocks-work"],
    ["cat >/dev/null", { ...TOOL, expect: "ask" }, "wrong-decision guard-open"],
  ])("of %s under %j is %s", async ([shell, options, expected]) => {
    const { findings } = await proven(shell, options);
    expect(findings.map(({ code, consequence }) => `${code} ${consequence}`)).toEqual([expected]);
  });

  test("of a small event does not count the padding as lost", async () => {
    const [{ message, effect }] = (await proven(BANNER, START)).findings;
    expect(`${message} ${effect}`).not.toContain("300,000");
    expect(message).toContain("writer exited 141");
  });
});

describe.concurrent("failOn", () => {
  const WARNS = `cat >/dev/null; echo '{"additionalContext":"a"}'`;
  test.for([
    [BANNER, START, "failed"],
    [BANNER, { ...START, failOn: "harm" }, "passed"],
    [BANNER, { ...START, failOn: "harm", checks: "drain" }, "failed"],
    [BANNER, { ...START, failOn: "harm", caller: "codex" }, "failed"],
    // The harmless error must not keep the other checks from running.
    ["echo No. >/dev/stderr && exit 2", { ...TOOL, failOn: "harm" }, "failed"],
    [WARNS, START, "passed"],
    [WARNS, { ...START, failOn: "warning" }, "failed"],
  ])("%s under %j has %s", async ([shell, options, status]) => {
    expect((await proven(shell, options)).status).toBe(status);
  });

  test.for([
    [BANNER, "harm", false],
    [WARNS, "warning", true],
  ])("JUnit has a failure only for what failed: %s under %s", async ([shell, failOn, hasFailure]) => {
    const report = await probe({ shell }, { ...START, sizes: ["300K"], failOn });
    expect(formatReport(report, "junit").includes("<failure")).toBe(hasFailure);
  });

  test("is read from hookproof.json, and the flag wins", async () => {
    const project = folderWith({
      ".claude/settings.json": grouped("SessionStart", BANNER),
      "hookproof.json": json({ version: 1, failOn: "harm" }),
    });
    const exitOf = async (...flags) =>
      (await scanJson(project, ["--trust", "--size", "300K", ...flags])).exitCode;
    expect([await exitOf(), await exitOf("--fail-on", "error")]).toEqual([0, 1]);
  });

  test("warning covers a warning about the config", async () => {
    const project = folderWith({
      ".claude/settings.json": grouped("Stop", "cat >/dev/null"),
      "hookproof.json": json({ version: 1, waivers: [{ code: "hang", reason: "stale" }] }),
    });
    const { ok, exitCode } = await scanJson(project, ["--trust", "--size", "1K", "--fail-on", "warning"]);
    expect([ok, exitCode]).toEqual([false, 1]);
  });
});
