import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { runProbeJson } from "../helpers/cli.js";
import { bashHook, folderWith, pythonHook } from "../helpers/files.js";
import { drain, examine, findingsOf } from "../helpers/probe.js";
import { lacks } from "../helpers/tools.js";

describe.concurrent("a hook that counts its calls is not blamed for what it does every so often", () => {
  const MESSAGE = `echo '{"systemMessage":"Take a break."}'`;
  test.for([
    [2, 0, `&& ${MESSAGE}`],
    [2, 1, `&& ${MESSAGE}`],
    [3, 0, `|| ${MESSAGE}`],
    [2, 0, "&& jq . <<<'{'"],
    [2, 1, "&& jq . <<<'{'"],
    [4, 1, "&& jq . <<<'{'"],
  ])("every %d calls, from call %d: %s", async ([period, phase, action], { expect }) => {
    const COUNTER = `${folderWith({ count: "0" })}/count`;
    const hook = bashHook(`set -o pipefail
      cat >/dev/null
      calls=$(<"$COUNTER")
      echo $((calls + 1)) >"$COUNTER"
      ((calls % ${period} == ${phase})) ${action}
      exit 0`);
    const options = { caller: "claude", sizes: ["1K", "100K", "300K"], env: { COUNTER } };
    expect(findingsOf(await examine(hook, options))).toEqual([]);
  });
});

describe.skipIf(lacks("taskset", "python3"))("on a busy core", () => {
  function occupiedCore() {
    const [, core] = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"));
    const spin = () => spawn("taskset", ["-c", core, "sh", "-c", "while :; do :; done"], { detached: true });
    const spinners = Array.from({ length: 5 }, spin);
    onTestFinished(() => {
      for (const spinner of spinners) spinner.kill("SIGKILL");
    });
    return ["taskset", "-c", core];
  }

  test("a hook's time is what it used, so one that fits its timeout passes and one that spins fails", async () => {
    const pinned = occupiedCore();
    const burning = (seconds) =>
      pythonHook(`import sys, time\nsys.stdin.read()\nwhile time.process_time() < ${seconds}: pass`);
    const proven = (seconds) => drain([...pinned, burning(seconds)], { sizes: ["1K"], timeout: 1 });
    const reports = await Promise.all([proven(0.3), proven(60)]);
    expect(reports.map(findingsOf)).toEqual([[], ["error hang"]]);
  });
});

test("a hook that polls for good is stuck, although it uses some CPU", async () => {
  const hook = bashHook("cat >/dev/null\nwhile :; do sleep 0.01; done");
  expect(findingsOf(await drain(hook, { timeout: 1 }))).toEqual(["error hang"]);
});

// The probe is the hook's nearest ancestor that is Node.
const HOLD_UP_PROBE = `
      probe=$$
      until [[ $(<"/proc/$probe/comm") == @(node|MainThread) ]]; do probe=$(ps -o ppid= -p "$probe" | tr -d ' '); done
      kill -STOP "$probe"
      setsid -f sh -c "sleep 1.5; kill -CONT $probe" </dev/null >/dev/null 2>&1`;

test("a hook with a deadline of a second is not blamed when the probe is late", async () => {
  const hook = bashHook(`
    if (($(head -c 2000 | wc -c) == 2000)) && mkdir "$ONCE" 2>/dev/null; then
      ${HOLD_UP_PROBE}
    fi
    timeout 1 cat >/dev/null
    exit 0`);
  const ONCE = `${folderWith()}/once`;
  const flags = ["--checks", "drain", "--size", "1K", "--size", "2M", "--env", `ONCE=${ONCE}`];
  const { report } = await runProbeJson([...flags, hook]);
  expect(findingsOf(report.hooks[0])).toEqual([]);
  expect(() => readFileSync(ONCE)).toThrow("EISDIR");
});

test("a hook that once lets its event wait is blamed, even if the probe is late too", async () => {
  const hook = bashHook(`
    if (($(head -c 2000 | wc -c) == 2000)) && mkdir "$ONCE" 2>/dev/null; then
      sleep 0.6
      ${HOLD_UP_PROBE}
      sleep 1
      exit 0
    fi
    cat >/dev/null`);
  const flags = ["--checks", "drain", "--size", "1K", "--size", "2M", "--env", `ONCE=${folderWith()}/once`];
  expect(findingsOf((await runProbeJson([...flags, hook])).report.hooks[0])).toEqual(["error unread-stdin"]);
});
