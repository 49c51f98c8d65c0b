import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { targetOf } from "../../src/hook/target.js";
import { proveHook } from "../../src/prove/hook.js";
import { settingsOf } from "../../src/prove/settings.js";
import { thisHost } from "../../src/support/host.js";
import { folderWith, nodeHook, shHook } from "../helpers/files.js";
import { examine, findingsOf } from "../helpers/probe.js";
import { isRunning } from "../helpers/processes.js";

test.each([
  ["a timer", nodeHook("process.stdin.resume();\nsetInterval(() => {}, 1000);")],
  ["a sleep before reading", shHook("sleep 60")],
])("%s hangs, and only that is reported", async (_, hook) => {
  expect(findingsOf(await examine(hook, { timeout: 0.5 }))).toEqual(["error hang"]);
});

test.each([
  nodeHook("process.stdin.resume();\nsetInterval(() => {}, 1000).unref();"),
  shHook("sleep 0.1\ncat >/dev/null"),
])("a hook that ends passes: %#", async (hook) => {
  expect(findingsOf(await examine(hook))).toEqual([]);
});

test("a timeout ends the hook's whole process group", async () => {
  const PIDS = `${folderWith()}/pids`;
  await examine(shHook('trap "" TERM\nsleep 60 &\necho $$ $! >"$PIDS"\nwait'), { timeout: 2, env: { PIDS } });
  const pids = readFileSync(PIDS, "utf8").trim().split(" ");
  expect(pids).toHaveLength(2);
  await expect.poll(() => pids.filter(isRunning), { timeout: 10_000 }).toEqual([]);
});

test("under the default timeout a slow hook is not proven, and a stuck one fails", async () => {
  const examineWith = async (body) => {
    const options = { checks: "drain", sizes: ["1K", "500K"] };
    const settings = await settingsOf(targetOf(shHook(body), undefined, ""), options, thisHost());
    return proveHook({ ...settings, timeoutMs: 4000 });
  };
  const [slow, stuck] = await Promise.all([
    examineWith("sleep $(($(wc -c) / 50000))"),
    examineWith('[ "$(wc -c)" -lt 70000 ] || sleep 60'),
  ]);
  expect([slow.status, findingsOf(slow)]).toEqual(["not-proven", ["warning hang"]]);
  expect([stuck.status, findingsOf(stuck)]).toEqual(["failed", ["error hang"]]);
});
