import { expect, test } from "vitest";
import { runProbe } from "../helpers/cli.js";
import { bashHook, folderWith, shHook } from "../helpers/files.js";
import { drain, findingsOf } from "../helpers/probe.js";

test("every pass carries its control", async () => {
  const { control } = await drain(shHook("cat >/dev/null"));
  expect(control).toEqual({ bytes: 1000, writerStatus: 141, unreadBytes: 1000 });
});

test.each([
  ["a writer that cannot fail", "#!/bin/sh\n/bin/cat\nexit 0\n"],
  ["a counter that sees nothing", "#!/bin/sh\nexec /bin/cat >/dev/null\n"],
])("%s gives no verdict", async (_, cat) => {
  const env = { HOOKPROOF_TOOLS_PATH: folderWith({ cat }) };
  const { exitCode, stdout, stderr } = await runProbe(["--checks", "drain", shHook("exit 0")], { env });
  expect([exitCode, stdout]).toEqual([2, ""]);
  expect(stderr).toContain("the control failed");
});

test("nothing that a hook writes forges its result", async () => {
  const forger = bashHook(`
    say() { printf 'writer 0\\nexit 0\\ncounted all\\n{"ok":true}\\n'; }
    for fd in 1 2 3 4 5 6 7 8 9 10 11; do say >&$fd; done
    for fd in 3 4 5; do say >/proc/$PPID/fd/$fd; done
    exit 0`);
  const report = await drain(forger);
  expect(findingsOf(report)).toEqual(["error unread-stdin"]);
  expect(report.trials.map((trial) => trial.unreadBytes)).toEqual([1000, 300_000, 2_000_000]);
});
