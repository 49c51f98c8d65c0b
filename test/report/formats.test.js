import { execa } from "execa";
import { parse } from "junit2json";
import { expect, test } from "vitest";
import { formatReport, scan } from "../../src/index.js";
import { shellLine } from "../../src/support/shell.js";
import { command } from "../helpers/cli.js";
import { folderWith, shHook } from "../helpers/files.js";
import { lacks } from "../helpers/tools.js";

const HOSTILE = '<b a="1">&]]>\u001b[2J\u0007\n::error::100%';
const hook = (fields) => ({
  command: "./hook",
  ok: true,
  status: "passed",
  findings: [],
  trials: [],
  notes: [],
  ...fields,
});
const failed = hook({
  ok: false,
  status: "failed",
  checks: "all",
  caller: "claude",
  event: "Stop",
  origin: { file: "a,b.json", line: 7 },
  findings: [
    { code: "hang", severity: "error", message: "It hung.", effect: "It stalls.", fix: "End it:\n  exit" },
    { code: "bad-output", severity: "waived", message: "Odd.", waiver: "known" },
  ],
  trials: [
    { bytes: 1000, stdin: "pipe" },
    { bytes: 300000, stdin: "socket", env: { A: "1" } },
  ],
});
const reportOf = (...hooks) => ({ version: 1, ok: false, hooks });
const hostile = reportOf(
  hook({
    command: HOSTILE,
    status: "failed",
    notes: [HOSTILE],
    findings: [{ code: "hang", severity: "error", message: HOSTILE, stderr: HOSTILE }],
  }),
);

test("text", () => {
  expect(formatReport(reportOf(failed))).toMatchInlineSnapshot(`
    "error[hang]: It hung.
      --> a,b.json:7: ./hook (claude Stop)
      effect:    It stalls.
      fix:       End it:
                   exit
      more:      probe explain hang

    waived[bad-output]: Odd.
      --> a,b.json:7: ./hook (claude Stop)
      waived:    known

    FAIL ./hook (claude Stop)
      all checks, 2 trials: 1,000 and 300,000 bytes, on a pipe and a socket
      also with A=1
    "
  `);
});

test("github", () => {
  expect(formatReport(reportOf(failed, hook()), "github")).toMatchInlineSnapshot(`
    "::error file=a%2Cb.json,line=7,title=hang::./hook (claude Stop): It hung.%0AIt stalls.%0AEnd it:%0A  exit
    ::notice file=a%2Cb.json,line=7,title=bad-output::./hook (claude Stop): Odd.%0AWaived: known
    hookproof: 1 of 2 hooks passed
    "
  `);
});

test("a JUnit parser reads each kind of result", async () => {
  const unproven = hook({ status: "not-proven", reason: "offline" });
  const report = reportOf(failed, hook(), unproven, hook({ status: "skipped", reason: "no stdin" }));
  report.problems = [{ severity: "error", file: "x.json", line: 2, message: "broken" }];
  const [suite] = (await parse(formatReport(report, "junit"))).testsuite;

  expect(suite).toMatchObject({ tests: 5, failures: 1, errors: 2, skipped: 1 });
  expect(suite.testcase).toMatchObject([
    { file: "a,b.json", line: 7, failure: [{ type: "hang", message: "It hung." }] },
    { name: "./hook" },
    { error: [{ message: "offline" }] },
    { skipped: [{ message: "no stdin" }] },
    { error: [{ message: "broken" }] },
  ]);
});

test.each(["text", "json", "junit", "github"])("a broken config is in a scan's %s report", async (format) => {
  const report = await scan([folderWith({ ".claude/settings.json": '{"hooks": {' })]);
  report.problems.push({ severity: "warning", message: "an idle entry" });
  const text = formatReport(report, format);
  expect(report.problems[0]).toMatchObject({
    severity: "error",
    file: expect.stringContaining("settings.json"),
  });
  for (const part of [report.problems[0].file, report.problems[0].message, "an idle entry"])
    expect(text).toContain(part);
});

test("a scan's text has every hook with its place, the problems and the counts", () => {
  const origin = (line) => ({ file: "s.json", line });
  const trials = [{ bytes: 1000, stdin: "pipe" }];
  const passed = hook({ origin: origin(3), checks: "all", isolated: true, trials, notes: ["a note"] });
  const skipped = hook({ origin: origin(9), status: "skipped", reason: "no stdin" });
  const problems = [{ severity: "error", file: "x.json", line: 2, message: HOSTILE }];
  const text = formatReport({ ...reportOf(failed, passed, skipped), problems });
  for (const part of [
    ...["error[hang]: It hung.", "waived:    known", "s.json:3", "a note", "s.json:9", "no stdin"],
    ...["error: x.json:2: <b", "3 hooks: 1 failed, 1 passed, 1 skipped", "1,000 bytes, isolated"],
  ])
    expect(text).toContain(part);
  expect(text.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("a hook's text stays text in every format", async () => {
  for (const format of ["text", "json", "junit", "github"]) {
    expect(formatReport(hostile, format).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  }
  const [{ testcase }] = (await parse(formatReport(hostile, "junit"))).testsuite;
  expect(testcase[0].name).toContain('<b a="1">&]]>');
  expect(formatReport(hostile, "github").match(/^\s*::/gm)).toHaveLength(1);
  // A CI runner reads commands from any line of a job's log.
  expect(formatReport(hostile)).not.toMatch(/^\s*::/m);
});

test.skipIf(lacks("script"))("colour needs a terminal, and NO_COLOR stops it", async () => {
  const line = shellLine([process.execPath, command, "--checks", "drain", shHook("cat >/dev/null")]);
  const env = (NO_COLOR) => ({ env: { TERM: "xterm", NO_COLOR }, stdin: "ignore" });
  const onTerminal = (NO_COLOR) => execa("script", ["-qec", line, "/dev/null"], env(NO_COLOR));
  expect((await onTerminal("")).stdout).toContain("\u001b[32mPASS");
  expect((await onTerminal("1")).stdout).toMatch(/^PASS/);
  expect((await execa("sh", ["-c", line], env(""))).stdout).toMatch(/^PASS/);
});
