// What a new user meets: the report, init, baselines and explain.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { describe, expect, test, vi } from "vitest";
import { fitted } from "../../src/report/terminal.js";
import { grouped, json, lacksSandbox, linesOf, runScan, scanJson } from "../discover/support.js";
import { runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";

const QUICK = ["--trust", "--size", "1K"];
const SETTINGS = ".claude/settings.json";
const READS = "cat >/dev/null";
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe.concurrent("the report", () => {
  test("of forty hooks with one fault fits a screen", async () => {
    const project = folderWith({ [SETTINGS]: grouped("Stop", ...many(40, (n) => `./gone-${n}.sh`)) });
    const lines = fitted((await runScan(project, [...QUICK, "--checks", "drain"])).stdout, 100).split("\n");
    expect(lines.filter((line) => line.includes("error["))).toHaveLength(1);
    expect([lines.length <= 24, lines.filter((line) => line.length > 100)]).toEqual([true, []]);
  });

  test("leads with harm, folds what does none, and gives a pass one line", async () => {
    const hooks = (command) => [{ hooks: [{ type: "command", command }] }];
    const project = folderWith({
      [SETTINGS]: json({
        hooks: { SessionStart: hooks("true"), Stop: hooks(READS), PreToolUse: hooks("./gone.sh") },
      }),
      "hookproof.json": json({ version: 1, cases: [{ prompt: "Hello", expect: "allow" }] }),
    });
    const [{ stdout }, verbose, only] = await Promise.all(
      [[], ["--verbose"], ["--only", "Stop"]].map((more) => runScan(project, [...QUICK, ...more])),
    );
    expect(stdout).toMatch(
      /^error\[cannot-start\].*does no harm.*\nFAIL {2}true .*\nPASS {2}cat >\/dev\/null \(claude Stop, \d+ ms\).*Used hookproof.json\. 1 case/s,
    );
    expect([stdout, verbose.stdout].map((text) => text.match(/rerun:/g).length)).toEqual([1, 2]);
    const harmless = await runScan(project, [...QUICK, "--only", "SessionStart"]);
    expect([stdout, harmless.stdout].map((text) => /do no harm.*--fail-on harm\.$/.test(text))).toEqual([
      false,
      true,
    ]);
    expect([only.exitCode, only.stdout]).toEqual([0, expect.stringContaining("1 hook: 1 passed")]);
  });

  test("of an interrupted scan has what was proven, less the baseline", async () => {
    const project = folderWith({ [SETTINGS]: grouped("Stop", READS, "./gone.sh") });
    await runScan(project, [...QUICK, "--write-baseline"]);
    writeFileSync(
      join(project, SETTINGS),
      grouped("Stop", READS, "./gone.sh", `${READS}; touch started; sleep 60`),
    );
    const running = runScan(project, [...QUICK, "--jobs", "1"]);
    await vi.waitUntil(() => existsSync(join(project, "started")), 100_000);
    running.kill("SIGINT");
    expect(await running).toMatchObject({
      signal: "SIGINT",
      stdout: expect.stringMatching(
        /^PASS.*WAIVED.*interrupted after 2 of 3.*2 hooks: 1 passed with a waiver, 1 passed/s,
      ),
    });
  });

  test("of a subfolder uses the project's hookproof.json", async () => {
    const waivers = [{ code: "unread-stdin", reason: "known" }];
    const project = folderWith({
      ".git/HEAD": "",
      [`app/${SETTINGS}`]: grouped("Stop", "true"),
      "hookproof.json": json({ version: 1, waivers }),
    });
    expect((await runScan(join(project, "app"), QUICK)).exitCode).toBe(0);
  });
});

describe.concurrent("a baseline", () => {
  test("lets today's findings pass, fails new ones, and reports one that is gone", async () => {
    const project = folderWith({ [SETTINGS]: grouped("Stop", "true", "./gone.sh") });
    const scanWith = (...commands) => {
      writeFileSync(join(project, SETTINGS), grouped("Stop", ...commands));
      return scanJson(project, QUICK);
    };
    expect((await runScan(project, [...QUICK, "--write-baseline"])).exitCode).toBe(0);
    expect((await scanWith(READS, "./gone.sh", "true")).exitCode).toBe(0);
    expect((await scanWith("true", "./gone.sh", "true 2")).exitCode).toBe(1);
    const { exitCode, problems } = await scanWith("true");
    expect([exitCode, linesOf(problems)]).toEqual([
      0,
      [expect.stringMatching(/baseline.json:\d+ .\/gone.sh no longer has cannot-start/)],
    ]);
  });

  test("does not turn a decision that was not judged into a pass", async () => {
    const project = folderWith({ [SETTINGS]: grouped("Stop", "./gone.sh") });
    await runScan(project, [...QUICK, "--write-baseline"]);
    writeFileSync(join(project, "hookproof.json"), json({ version: 1, hooks: [{ deny: [{}] }] }));
    expect(await scanJson(project, QUICK)).toMatchObject({ exitCode: 2, hooks: [{ status: "not-proven" }] });
  });

  test("holds for a subfolder, and is not written from a part of the findings", async () => {
    const project = folderWith({ ".git/HEAD": "", [`app/${SETTINGS}`]: grouped("Stop", "true") });
    const statusOf = async (...args) => (await runScan(project, [...QUICK, ...args])).exitCode;
    expect([await statusOf("--write-baseline"), await statusOf("app")]).toEqual([0, 0]);
    for (const part of [["app"], ["--checks", "drain"]])
      expect(await statusOf("--write-baseline", ...part)).toBe(2);
  });

  test("is never written over another kind of file", async () => {
    const project = folderWith({
      [SETTINGS]: grouped("Stop", "true"),
      "hookproof-baseline.json": '{"mine":1}',
    });
    const { exitCode, stderr } = await runScan(project, [...QUICK, "--write-baseline"]);
    expect([exitCode, stderr, readFileSync(join(project, "hookproof-baseline.json"), "utf8")]).toEqual([
      2,
      expect.stringContaining("hookproof-baseline.json:1"),
      '{"mine":1}',
    ]);
  });
});

test.skipIf(lacksSandbox)("probe init pins what a guard refuses, and overwrites nothing", async () => {
  const guard = (pattern) => `#!/bin/sh\ncase $(cat) in ${pattern}) echo No. >&2; exit 2;; esac\n`;
  const settings = json({
    hooks: {
      PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: '"$CLAUDE_PROJECT_DIR"/g' }] }],
    },
  });
  const cwd = folderWith({ [SETTINGS]: settings, g: guard('*"helm uninstall"*') });
  expect((await runProbe(["init"], { cwd })).exitCode).toBe(0);
  const written = JSON.parse(readFileSync(join(cwd, "hookproof.json"), "utf8"));
  expect(written).toMatchObject({
    $schema: expect.any(String),
    failOn: "harm",
  });
  expect(readFileSync(join(cwd, "hookproof-pins.json"), "utf8")).toMatch(/"helm uninstall".*"deny"/);
  expect(
    new Ajv({ allowUnionTypes: true }).validate(
      JSON.parse(readFileSync("schemas/config.schema.json", "utf8")),
      written,
    ),
  ).toBe(true);
  expect((await runProbe(["init"], { cwd })).exitCode).toBe(2);
  writeFileSync(join(cwd, "g"), guard("never"));
  expect((await runScan(cwd, QUICK)).exitCode).toBe(1);
});

test.each([
  ["error[hang]", 0, "hang\n----"],
  ["crashes", 0, "`[[` under dash"],
  ["error[crashes]", 0, "A broken hook"],
  ["guard-open", 0, "what the hook would refuse goes ahead"],
  ["unread-stdn", 2, "Did you mean unread-stdin?"],
  ["../probe", 2, "no finding"],
])("probe explain %s", async (code, status, text) => {
  const { exitCode, stdout, stderr } = await runProbe(["explain", code], { cwd: folderWith() });
  expect([exitCode, stdout + stderr]).toEqual([status, expect.stringContaining(text)]);
});

test.each([[[]], [["stop-loop"]]])(
  "probe explain %j prints no Markdown, and prose that fits",
  async (words) => {
    const lines = (await runProbe(["explain", ...words])).stdout.split("\n");
    const prose = lines.filter((line) => !/^ {4}/.test(line));
    expect([
      prose.length > 15,
      prose.filter((line) => line.length > 100 || /^#|```|\]\(/.test(line)),
    ]).toEqual([true, []]);
  },
);
