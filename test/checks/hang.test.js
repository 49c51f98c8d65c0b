import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith, nodeHook, shHook } from "../support/files.js";
import { examine, findingsOf } from "../support/probe.js";
import { isRunning } from "../support/processes.js";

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
