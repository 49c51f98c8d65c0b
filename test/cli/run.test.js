import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { json, lacksSandbox } from "../discover/support.js";
import { runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";

const group = (matcher, command) => ({ matcher, hooks: [{ type: "command", command }] });
const GUARD = "touch ran; case $(cat) in *--force*) printf 'No.\\033[2J' >&2; exit 2;; esac";
const newProject = () =>
  folderWith({
    ".claude/settings.json": json({
      hooks: { PreToolUse: [group("Bash", GUARD), group("Edit", "cat")], Stop: [group("", "true")] },
    }),
  });
const run = (args, cwd = newProject()) => runProbe(["run", ...args], { cwd });

test.skipIf(lacksSandbox)(
  "it shows the event, each hook's part and the outcome, from a sandbox",
  async () => {
    const project = newProject();
    const { exitCode, stdout } = await run(["--command", "git push --force", "--format", "json"], project);
    expect([exitCode, existsSync(join(project, "ran"))]).toEqual([0, false]);
    expect(JSON.parse(stdout).callers).toMatchObject([
      {
        caller: "claude",
        decision: "deny",
        event: { tool_name: "Bash", tool_input: { command: "git push --force" } },
        hooks: [
          {
            command: GUARD,
            fired: true,
            exitStatus: 2,
            stdout: "",
            stderr: "No.\u001b[2J",
            ms: expect.any(Number),
          },
          { fired: false, why: expect.stringContaining('the matcher "Edit"') },
          { fired: false, why: "it is registered for Stop" },
        ],
      },
    ]);
  },
);

test("the text says what comes of it, and passes on no control character", async () => {
  const { stdout } = await run(["--trust", "--command", "git push --force"]);
  expect(stdout).toMatch(/^DENIED under Claude Code\n.*fired.*exit 2 after.*\n {2}2 hooks did not run/s);
  expect(stdout.split("\n").length).toBeLessThan(8);
  const verbose = await run(["--trust", "--verbose", "--command", "git push --force"]);
  expect(verbose.stdout).toMatch(/not run.*tool_input/s);
  expect(stdout).not.toContain("\u001b");
  expect((await run(["--trust", "--command", "ls"])).stdout).toContain("GOES AHEAD");
});

test("--only leaves the other hooks out", async () => {
  const { stdout } = await run(["--trust", "--event", "Stop", "--only", "true", "--format", "json"]);
  expect(JSON.parse(stdout).callers[0].hooks).toMatchObject([{ command: "true", fired: true }]);
});

test.each([
  [[], "it needs an action"],
  [["--command", "a", "--read", "b"], "only one action"],
  [["--command", "a", "--only", "absent"], 'no hook\'s command holds "absent"'],
  [["--event", "Stop", "--payload", "absent.json"], "absent.json"],
  [["--commit-message", "a"], "no caller can run that"],
])("%j gets exit 2 and the cause", async (args, cause) => {
  const { exitCode, stdout, stderr } = await run(["--trust", ...args]);
  expect([exitCode, stdout + stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test.skipIf(lacksSandbox)("the hooks after the action run too, and decide nothing", async () => {
  const project = folderWith({
    ".claude/settings.json": json({ hooks: { PostToolUse: [group("Write", "cat a.py; exit 2")] } }),
  });
  const { stdout } = await run(["--write", "a.py", "--content", "x = 1", "--format", "json"], project);
  expect(JSON.parse(stdout).callers).toMatchObject([
    { decision: "allow", hooks: [{ fired: true, stdout: "x = 1" }] },
  ]);
});
