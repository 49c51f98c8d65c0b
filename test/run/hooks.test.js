import { readdirSync } from "node:fs";
import { describe, test } from "vitest";
import { runProbeJson } from "../helpers/cli.js";
import { bashHook, folderWith, pythonHook } from "../helpers/files.js";
import { findingsOf } from "../helpers/probe.js";

const READ = "cat >/dev/null";
const HANGS = ["error hang"];
const UNREAD = ["error unread-stdin"];

describe("an unruly hook gets a verdict and leaves no scratch file", () => {
  test.concurrent.for([
    ["prints without end", `${READ}\nyes`, HANGS],
    ["prints errors without end", "yes >&2", HANGS],
    ["leaves a child that prints without end", `${READ}\nyes &`, ["error held-output"]],
    ["closes everything and stays", "exec <&- >&- 2>&-\nsleep 60", HANGS],
    ["closes its output and reads", `exec >&- 2>&-\n${READ}`, []],
    ["closes its stdin", "exec <&-", UNREAD],
    ["swaps its stdin for another", `exec </dev/null\n${READ}`, UNREAD],
    ["moves its stdin and reads it there", `exec 7<&0 </dev/null\n${READ} <&7`, []],
    ["ignores SIGTERM", "trap '' TERM\nsleep 60", HANGS],
    ["stops itself", "kill -STOP $$", HANGS],
    ["stops its group", "kill -STOP 0", HANGS],
    ["ends its group after reading", `${READ}\nkill 0`, []],
    ["ends its group before reading", "kill 0", UNREAD],
    ["kills its group after reading", `${READ}\nkill -KILL 0`, []],
    ["kills its group before reading", "kill -KILL 0", UNREAD],
    ["signals its parent", "kill -TERM $PPID\nkill -INT $PPID", UNREAD],
    ["starts a daemon", `${READ}\nsetsid sleep 2 </dev/null >/dev/null 2>&1 &`, []],
    ["starts a daemon that holds its stdin", "setsid sleep 3 <&0 >/dev/null 2>&1 &", UNREAD],
    ["starts a daemon that holds its output", `${READ}\nsetsid sleep 8 &`, ["error held-output"]],
    ["deletes its folders", `${READ}\nrm -rf "$(dirname "$PWD")"`, []],
    ["locks its folders", `${READ}\nmkdir -p a/b\ntouch a/b/c\nchmod 0 a/b a . "$HOME"`, []],
  ])("it %s", async ([, body, findings], { expect }) => {
    const TMPDIR = folderWith();
    const timeout = findings === HANGS ? "1" : "20";
    const args = ["--timeout", timeout, "--size", "300K", "--no-source-hints", bashHook(body)];
    // A heap that is far smaller than what these hooks print.
    const { report } = await runProbeJson(args, {
      env: { TMPDIR, NODE_OPTIONS: "--max-old-space-size=128" },
    });
    expect(findingsOf(report.hooks[0])).toEqual(findings);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  test("it shuts its socket down to hide what is left", async ({ expect }) => {
    const hook = pythonHook(`
import os, socket, stat, sys
if stat.S_ISSOCK(os.fstat(0).st_mode):
    sys.stdin.buffer.read(2000)
    socket.socket(fileno=0).shutdown(socket.SHUT_RD)
else:
    sys.stdin.buffer.read()`);
    expect(findingsOf((await runProbeJson([hook])).report.hooks[0])).toEqual(["error socket-stdin"]);
  });
});
