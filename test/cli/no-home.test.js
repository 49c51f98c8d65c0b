import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { DRAINS, grouped, lacksSandbox } from "../discover/support.js";
import { command } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";

const project = folderWith({ ".claude/settings.json": grouped("Stop", "./hook.sh"), "hook.sh": DRAINS });
const AS_STRANGER = ["--unshare-user", "--uid", "54321", "--dev-bind", "/", "/"];
const QUICK = ["--checks", "drain", "--size", "1K"];

const run = (args, env = {}) =>
  execa("bwrap", [...AS_STRANGER, process.execPath, command, ...args], {
    cwd: project,
    env: { PATH: process.env.PATH, ...env },
    extendEnv: false,
    reject: false,
    stdin: "ignore",
    all: true,
  });

describe.skipIf(lacksSandbox)("a user with no passwd entry and no HOME", () => {
  test.each([
    [["scan", "--list"], "./hook.sh"],
    [["scan", ...QUICK], "1 passed"],
    [[...QUICK, "./hook.sh"], "PASS"],
    [["--isolate", ...QUICK, "./hook.sh"], "PASS"],
    [["wrap", "./hook.sh", "-o", "wrapped"], ""],
  ])("can run probe %j", async (args, said) => {
    expect(await run(args)).toMatchObject({ exitCode: 0, all: expect.stringContaining(said) });
  });

  test.each([[["scan", "--list", "--user"]], [["--real-home", "./hook.sh"]]])(
    "is told what probe %j needs",
    async (args) => {
      expect(await run(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("set HOME") });
    },
  );

  test("an empty HOME does not make the current folder the home", async () => {
    expect((await run(["scan", ...QUICK], { HOME: "" })).all).toContain("1 passed");
  });
});
