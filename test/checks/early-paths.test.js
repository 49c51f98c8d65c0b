import { expect, test } from "vitest";
import { bashHook, folderWith, nodeHook, shHook } from "../helpers/files.js";
import { drain, findingsOf } from "../helpers/probe.js";

const gatesOf = (report) => report.findings.map(({ code, env }) => [code, env]);

test("a gate in a sourced file is tried, and named in the finding and the list of trials", async () => {
  const folder = folderWith({
    "hook.sh": '#!/bin/sh\n. "$(dirname "$0")/lib/common"\ncat >/dev/null\n',
    "lib/common": 'case "${SOUND:-on}" in off | mute) exit 0 ;; esac\n',
  });
  const report = await drain(`${folder}/hook.sh`);
  expect(gatesOf(report)).toEqual([["unread-stdin", { SOUND: "off" }]]);
  expect(report.findings[0].reproduce).toContain("SOUND=off ");
  expect(report.trials.at(-1)).toMatchObject({ env: { SOUND: "off" }, guessed: true, writerStatus: 141 });
  expect((await drain(`${folder}/hook.sh`, { sourceHints: false })).ok).toBe(true);
});

test("a gate in an imported module is tried", async () => {
  const folder = folderWith({
    "hook.mjs":
      '#!/usr/bin/env node\nimport { off } from "./flags.mjs";\nif (!off) process.stdin.resume();\n',
    "flags.mjs": 'const { LEVEL } = process.env;\nexport const off = LEVEL === "none";\n',
  });
  expect(gatesOf(await drain(`${folder}/hook.mjs`))).toEqual([["unread-stdin", { LEVEL: "none" }]]);
});

test.each([
  [
    "a cap behind a gate",
    'if [ -n "$EDITOR_PANE" ]; then head -c 50000; else cat; fi >/dev/null',
    { EDITOR_PANE: "1" },
  ],
  ["two switches at once", '[ "$A" = y ] && [ "$B" = x ] && exit 0\ncat >/dev/null', { A: "y", B: "x" }],
  [
    "a guard against recursion",
    '[ -z "$INSIDE" ] || exit 0\nexport INSIDE=1\ncat >/dev/null',
    { INSIDE: "1" },
  ],
])("finds %s", async (_, body, env) => {
  expect(gatesOf(await drain(shHook(body)))).toEqual([["unread-stdin", env]]);
});

test.each([
  ["is refused", '[ -z "$MODE" ] || exit 1\ncat >/dev/null'],
  ["names no program", 'if [ -n "$READER" ]; then "$READER"; else cat; fi >/dev/null\nexit 0'],
  ["comes after the read", 'cat >/dev/null\n[ -z "$QUIET" ] || exit 0'],
])("a guess that %s is tried, and is no finding", async (_, body) => {
  const report = await drain(shHook(body));
  expect(report.trials.some((trial) => trial.guessed)).toBe(true);
  expect(findingsOf(report)).toEqual([]);
});

test("a case given by hand counts whatever the exit status", async () => {
  const report = await drain(shHook('[ -z "$MODE" ] || exit 1\ncat >/dev/null'), {
    envCases: [{ MODE: "x" }],
  });
  expect(gatesOf(report)).toEqual([["unread-stdin", { MODE: "x" }]]);
});

test("the number of guesses is bounded, and the report says what was left", async () => {
  const tests = Array.from({ length: 40 }, (_, index) => `[ -z "$SWITCH_${index}" ] || echo on`);
  const report = await drain(shHook(`cat >/dev/null\n${tests.join("\n")}`), { sizes: ["1K"] });
  expect(report.trials.filter((trial) => trial.guessed)).toHaveLength(32);
  expect(report.notes.join()).toContain("9 less likely values");
});

test("a cap above the default sizes is exceeded, and its start is found", async () => {
  const hook = bashHook('MAX_BYTES=$((3 * 1024 * 1024))\nhead -c "$MAX_BYTES" >/dev/null');
  expect((await drain(hook)).findings).toMatchObject([
    { code: "unread-stdin", fromBytes: 3 * 1024 * 1024 + 1 },
  ]);
  expect(await drain(hook, { sizes: ["1K"] })).toMatchObject({
    ok: true,
    notes: [expect.stringContaining("no chosen size")],
  });
});

test("a cap on what is kept, not on what is read, passes", async () => {
  const hook = nodeHook(
    "let size = 0;\nfor await (const chunk of process.stdin) if (size < 4e6) size += chunk.length;",
  );
  const report = await drain(hook);
  expect(report.ok).toBe(true);
  expect(report.trials.at(-1).bytes).toBeGreaterThan(4e6);
});
