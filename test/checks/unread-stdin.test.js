import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bashHook, nodeHook, pythonHook, shHook } from "../helpers/files.js";
import { drain, findingsOf } from "../helpers/probe.js";

const counts = (report) => report.trials.map((trial) => [trial.bytes, trial.writerStatus, trial.unreadBytes]);

test("reports the writer's status and the exact bytes left at each size", async () => {
  expect(counts(await drain(shHook("exit 0")))).toEqual([
    [1000, 0, 1000],
    [300_000, 141, 300_000],
    [2_000_000, 141, 2_000_000],
  ]);
  expect(counts(await drain(shHook("head -c 100000 >/dev/null")))).toEqual([
    [1000, 0, 0],
    [300_000, 141, 200_000],
    [2_000_000, 141, 1_900_000],
  ]);
});

test("an event that fits in the pipe spares the writer, and still fails the hook", async () => {
  const report = await drain(shHook("head -c 999 >/dev/null"), { sizes: ["1K"] });
  expect(counts(report)).toEqual([[1000, 0, 1]]);
  expect(findingsOf(report)).toEqual(["error unread-stdin"]);
});

test("a hook that reads k of n bytes passes exactly when k = n", async () => {
  const sizes = fc.oneof(fc.integer({ min: 10, max: 5000 }), fc.integer({ min: 60_000, max: 400_000 }));
  const shortfalls = fc.oneof(fc.constantFrom(0, 0, 1), fc.nat(200_000));
  const property = fc.asyncProperty(sizes, shortfalls, async (n, shortfall) => {
    const k = Math.max(0, n - shortfall);
    const report = await drain({ shell: `head -c ${k} >/dev/null` }, { sizes: [n] });
    expect(report.ok).toBe(k === n);
    expect(report.trials[0]).toMatchObject({ bytes: n, unreadBytes: n - k });
  });
  await fc.assert(property, { seed: 141, numRuns: 25 });
});

test.each([
  ["a background reader that usually wins", bashHook("cat <&0 >/dev/null &\nsleep 0.02")],
  ["one large read", pythonHook("import os\nos.read(0, 9000000)")],
  ["a stdin left non-blocking", pythonHook("import os\nos.set_blocking(0, False)")],
  ["an early exit", nodeHook("process.exit(0)")],
  ["a debounce", shHook('[ -e "$HOME/seen" ] && exit 0\n: >"$HOME/seen"\ncat >/dev/null')],
])("fails %s", async (_, hook) => {
  expect(findingsOf(await drain(hook))).toEqual(["error unread-stdin"]);
});

test.each([
  ["exit 1 after reading", shHook("cat >/dev/null\nexit 1")],
  ["a line read byte by byte", bashHook("read -r event || true")],
  ["a log of every event", shHook('cat >>"$HOME/log"')],
  [
    "/dev/stdin and /dev/stderr on pipes",
    shHook("set -e\necho hello >/dev/stderr\ncat /dev/stdin >/dev/null"),
  ],
])("passes %s", async (_, hook) => {
  expect(findingsOf(await drain(hook, { sizes: ["1K", "100K"] }))).toEqual([]);
});

test.each([
  [shHook("exit 0"), "cat"],
  [nodeHook(""), "process.stdin"],
  [pythonHook(""), "sys.stdin"],
])("gives the fix in the hook's language: %#", async (hook, fix) => {
  expect((await drain(hook, { sizes: ["1K"] })).findings[0].fix).toContain(fix);
});

test.each([
  ["head -c 100000 >/dev/null", "300K", "writer exited 141"],
  ["head -c 900 >/dev/null", "1K", /unread: +100$/],
])("the line that reproduces `%s` does", async (body, size, said) => {
  const [finding] = (await drain(shHook(body), { sizes: [size] })).findings;
  expect((await execa("sh", ["-c", finding.reproduce], { reject: false })).stderr).toMatch(said);
});
