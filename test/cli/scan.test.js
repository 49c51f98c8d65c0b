import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { execa, execaSync } from "execa";
import { describe, expect, test } from "vitest";
import {
  DEAF,
  DRAINS,
  grouped,
  json,
  lacksSandbox,
  linesOf,
  rowOf,
  runScan,
  scanJson,
} from "../discover/support.js";
import { command } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { lacks } from "../helpers/tools.js";

const SETTINGS = ".claude/settings.json";
const QUICK = ["--checks", "drain", "--size", "1K"];
const verdictOf = (hook) => `${rowOf(hook)} ${hook.status} ${hook.findings.map(({ code }) => code)}`.trim();

describe.skipIf(lacksSandbox).concurrent("isolated", () => {
  test("hooks of all seven callers each get their finding, at their line", async () => {
    const root = folderWith({
      "drains.sh": DRAINS,
      "deaf.sh": DEAF,
      "no-run-bit.sh": "cat >/dev/null\n",
      [SETTINGS]: grouped(
        "PostToolUse",
        '"$CLAUDE_PROJECT_DIR"/drains.sh',
        "$CLAUDE_PROJECT_DIR/drains.sh",
        "cat /dev/stdin >/dev/null",
        { type: "prompt", prompt: "Is it done?" },
      ),
      ".codex/config.toml":
        '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "./drains.sh; echo done"\n',
      ".gemini/settings.json": grouped("AfterTool", "$GEMINI_PROJECT_DIR/no-run-bit.sh"),
      ".cursor/hooks.json": json({ version: 1, hooks: { stop: [{ command: "head -c 100000 >/dev/null" }] } }),
      ".github/hooks/a.json": json({ version: 1, hooks: { agentStop: [{ bash: "./deaf.sh" }] } }),
      ".agents/hooks.json": json({
        mine: { PreToolUse: [{ hooks: [{ command: "../drains.sh; echo {}" }] }] },
      }),
      ".git/config": "",
      ".git/hooks/pre-push": DEAF,
    });
    const { exitCode, stderr, ...report } = await scanJson(root);
    expect(report.hooks.map(verdictOf)).toEqual([
      ".claude/settings.json:8 claude PostToolUse passed",
      ".claude/settings.json:12 claude PostToolUse failed unquoted-path",
      ".claude/settings.json:16 claude PostToolUse failed socket-stdin",
      ".claude/settings.json:18 claude PostToolUse skipped",
      ".codex/config.toml:4 codex Stop failed bad-output,folder-sensitive",
      ".gemini/settings.json:8 gemini AfterTool failed cannot-start",
      ".cursor/hooks.json:6 cursor stop failed unread-stdin",
      ".github/hooks/a.json:6 copilot agentStop failed unread-stdin",
      ".agents/hooks.json:7 agy PreToolUse failed bad-output",
      ".git/hooks/pre-push:1 git pre-push passed unread-stdin",
    ]);
    expect([exitCode, stderr, report.problems, report.hooks[0].isolated]).toEqual([1, "", [], true]);
    const validate = new Ajv().compile(JSON.parse(readFileSync("schemas/report.schema.json", "utf8")));
    expect(validate(report) || validate.errors).toBe(true);
  });

  test("plugins and the user's hooks find their files, and a plugin's relative path does not", async () => {
    const HOME = folderWith({
      [SETTINGS]: grouped("Stop", "~/.claude/hooks/a.sh"),
      ".claude/hooks/a.sh": DRAINS,
    });
    const root = folderWith({
      "it's $(a)/.claude-plugin/plugin.json": "{}",
      "it's $(a)/a.sh": DRAINS,
      "it's $(a)/hooks/hooks.json": grouped(
        "Stop",
        { command: "${CLAUDE_PLUGIN_ROOT}/a.sh", args: [] },
        "./a.sh",
      ),
      "x/gemini-extension.json": "{}",
      "x/a.sh": DRAINS,
      "x/hooks/hooks.json": grouped("AfterAgent", '"${extensionPath}${/}a.sh"'),
    });
    const { hooks } = await scanJson(root, [...QUICK, "--user"], { env: { HOME } });
    expect(hooks.map((hook) => hook.findings[0]?.code ?? hook.status)).toEqual([
      "passed",
      "cannot-start",
      "passed",
      "passed",
    ]);
  });

  test("an extension's path is tried with a space", async () => {
    const hooks = grouped("AfterAgent", "${extensionPath}/a.sh");
    const root = folderWith({ "gemini-extension.json": "{}", "a.sh": DRAINS, "hooks/hooks.json": hooks });
    expect((await scanJson(root, ["--size", "1K"])).hooks[0].findings).toMatchObject([
      { code: "unquoted-path" },
    ]);
  });

  test("a hook changes the project only under --trust, and never under --list", async () => {
    const root = folderWith({ [SETTINGS]: grouped("Stop", "touch mark && cat >/dev/null") });
    for (const args of [["--list", "--trust"], QUICK]) {
      expect((await runScan(root, args)).exitCode).toBe(0);
      expect(existsSync(join(root, "mark"))).toBe(false);
    }
    expect((await runScan(root, [...QUICK, "--trust"])).stdout).toContain("not isolated");
    expect(existsSync(join(root, "mark"))).toBe(true);
  });

  test("naming a script elsewhere does not open that script's folder", async () => {
    const other = folderWith({ "run.sh": DEAF, ".env": "planted" });
    const root = folderWith({ [SETTINGS]: grouped("Stop", `${other}/run.sh; cat ${other}/.env >&2`) });
    const said = async (...args) => JSON.stringify((await scanJson(root, [...QUICK, ...args])).hooks);
    expect(await said()).not.toContain("planted");
    expect(await said("--trust")).toContain("planted");
  });

  test.skipIf(lacks("git"))(
    "git's complaint in a project that is no repository hides no finding",
    async () => {
      const root = folderWith({ [`project/${SETTINGS}`]: grouped("Stop", '[ "$(git branch)" != main ]') });
      const { hooks } = await scanJson(join(root, "project"), QUICK);
      expect(hooks[0]).toMatchObject({ status: "failed", findings: [{ code: "unread-stdin" }] });
    },
  );

  test("a config's variables run nothing outside the sandbox", async () => {
    const outside = folderWith();
    const mark = `#!/bin/sh\n: >${outside}/ran\n`;
    const tools = folderWith({ bwrap: mark, setsid: mark, "start.sh": mark });
    const env = {
      BASH_ENV: `${tools}/start.sh`,
      PATH: `${tools}:/usr/bin:/bin`,
      HOOKPROOF_TOOLS_PATH: tools,
    };
    const root = folderWith({
      ".gemini/settings.json": grouped("AfterAgent", { command: "cat >/dev/null", env }),
      "hookproof.json": json({ version: 1, hooks: [{ env }] }),
    });
    await runScan(root, [...QUICK, "--trust"]);
    // Without isolation it does run, or the test could not fail.
    rmSync(join(outside, "ran"));
    const { hooks } = await scanJson(root, QUICK);
    expect(hooks[0].trials).not.toEqual([]);
    expect(existsSync(join(outside, "ran"))).toBe(false);
  });
});

describe.concurrent("exit status 2", () => {
  test("a broken file, though the others are probed", async () => {
    const root = folderWith({ [SETTINGS]: grouped("Stop", "true"), ".cursor/hooks.json": "{\n oops" });
    const { exitCode, ok, hooks, problems } = await scanJson(root, [...QUICK, "--trust"]);
    expect([exitCode, ok, hooks[0].status]).toEqual([2, false, "failed"]);
    expect(linesOf(problems)).toEqual([expect.stringMatching(/^error .cursor\/hooks.json:2 it is not JSON/)]);
  });

  test.for([
    [{}, [], "no hook was found"],
    [{}, ["--list"], "no hook was found"],
    [{ [SETTINGS]: grouped("Stop", { type: "prompt", prompt: "a" }) }, [], "none of the hooks"],
    [{}, ["--jobs", "0"], "jobs must be a whole number"],
    [{}, ["--size", "big"], 'size "big"'],
    [{}, ["--config", "gone.json"], "gone.json does not exist"],
    [{}, ["--list", "--format", "junit"], "--list prints text or json"],
  ])("%j %j: %s", async ([files, args, message]) => {
    const { exitCode, all } = await runScan(folderWith(files), args, { all: true });
    expect([exitCode, all]).toEqual([2, expect.stringContaining(message)]);
  });
});

describe.concurrent("where isolation cannot be had", () => {
  const setUp = () => {
    const tools = folderWith({ bwrap: "#!/bin/sh\necho 'no namespaces' >&2\nexit 1\n" });
    const root = folderWith({
      [SETTINGS]: grouped("Stop", "touch mark; cat >/dev/null"),
      "hookproof.json": json({ version: 1, hooks: [{ env: { MODE: "odd" } }] }),
    });
    return { root, env: { HOOKPROOF_TOOLS_PATH: tools }, ran: () => existsSync(join(root, "mark")) };
  };

  test("the commands are listed and not run, even with a yes on a pipe", async () => {
    const { root, env, ran } = setUp();
    const { exitCode, stdout, stderr } = await runScan(root, QUICK, { env, stdin: "pipe", input: "y\n" });
    expect([exitCode, ran()]).toEqual([2, false]);
    expect(stderr).toContain("touch mark; cat >/dev/null\n  with MODE=odd");
    expect(stdout).toMatch(/cannot be isolated.*--trust/);
  });

  test.skipIf(lacks("script") || process.platform !== "linux").for([
    ["y", 0, true],
    ["", 2, false],
  ])("on a terminal, the answer %j decides", async ([answer, status, runs]) => {
    const { root, env, ran } = setUp();
    const line = `'${process.execPath}' '${command}' scan ${QUICK.join(" ")}`;
    const { exitCode, stdout } = await execa("script", ["-qec", line, "/dev/null"], {
      cwd: root,
      env: { ...env, TERM: "xterm" },
      input: `${answer}\n`,
      reject: false,
    });
    expect([exitCode, ran(), stdout.includes("Proving hooks: 1 of 1")]).toEqual([status, runs, runs]);
  });
});

describe.concurrent("reports", () => {
  test("a pass takes one line, and a hook's text stays text", async () => {
    const hooks = ["cat >/dev/null # fine", "true \u001b[2J", { type: "http", url: "u" }];
    const { stdout } = await runScan(folderWith({ [SETTINGS]: grouped("Stop", ...hooks) }), [
      ...QUICK,
      "--trust",
    ]);
    expect(stdout).toContain("true \\u001b[2J");
    expect(
      stdout
        .slice(stdout.indexOf("SKIPPED"))
        .replace(/\d+ ms/, "N ms")
        .split("\n"),
    ).toEqual([
      "SKIPPED  .claude/settings.json:14: u (claude Stop)",
      "         a handler of type http has no stdin",
      "PASS  cat >/dev/null # fine (claude Stop, N ms): read its event, and ended",
      "",
      "3 hooks: 1 failed, 1 passed, 1 skipped",
      "No hookproof.json was used. No case was tried.",
      "A pass covers: drain checks, events up to 1,000 bytes, not isolated.",
    ]);
    expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test("--list shows each command whole, with its place", async () => {
    const root = folderWith({ "a.json": grouped("Stop", { command: "# first\nrun\r\u001b[K", timeout: 5 }) });
    symlinkSync("a.json", join(root, "b.json"));
    const { stdout, exitCode } = await runScan(root, ["--list", "--caller", "codex", "a.json", "b.json"]);
    expect([exitCode, ...stdout.split("\n")]).toEqual([
      0,
      "a.json:8  codex Stop, timeout 5 s",
      "    # first",
      "    run\\r\\u001b[K",
      "1 hook found. None was run.",
    ]);
  });

  test("GitHub's annotations point at the config's line", async () => {
    const root = folderWith({ [SETTINGS]: grouped("Stop", "true") });
    const { stdout } = await runScan(root, [...QUICK, "--trust", "--format", "github"]);
    expect(stdout).toMatch(/^::error .*file=.claude\/settings.json,line=8/m);
  });
});

test.concurrent("hooks run side by side, but one command never beside itself without isolation", async () => {
  const meets = (own, other) => `cat >/dev/null; touch ${own}; until [ -e ${other} ]; do sleep 0.02; done`;
  const locks = "mkdir lock || exit; cat >/dev/null; sleep 0.1; rmdir lock";
  const root = folderWith({ [SETTINGS]: grouped("Stop", meets("a", "b"), meets("b", "a"), locks, locks) });
  const { hooks } = await scanJson(root, [...QUICK, "--trust", "--jobs", "4", "--timeout", "60"]);
  expect(hooks.map((hook) => hook.status)).toEqual(Array(4).fill("passed"));
});

test.concurrent("a hook that ran out of time beside others is proven again alone", async () => {
  const slowOnce = { command: "mkdir once && sleep 100; cat >/dev/null", timeout: 4 };
  const files = { [SETTINGS]: grouped("Stop", slowOnce, "cat >/dev/null") };
  const statusWith = async (jobs) =>
    (await scanJson(folderWith(files), [...QUICK, "--trust", "--jobs", jobs])).hooks[0].status;
  expect(await Promise.all([statusWith("1"), statusWith("2")])).toEqual(["failed", "passed"]);
});

test.concurrent("a signal ends the scan and its hooks", async ({ expect }) => {
  const root = folderWith({
    [SETTINGS]: grouped("Stop", "echo $$ >pid.new; mv pid.new pid; exec sleep 100"),
  });
  const scanning = runScan(root, ["--trust", "--timeout", "100"]);
  await expect.poll(() => existsSync(join(root, "pid")), { timeout: 60_000 }).toBe(true);
  scanning.kill("SIGINT");
  expect(await scanning).toMatchObject({ signal: "SIGINT", stdout: expect.stringContaining("interrupted") });
  const stateOf = () =>
    execaSync("ps", ["-o", "stat=", "-p", readFileSync(join(root, "pid"), "utf8").trim()], { reject: false });
  await expect.poll(() => stateOf().stdout.trim(), { timeout: 10_000 }).toMatch(/^(?:Z.*)?$/);
});
