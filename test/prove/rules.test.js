import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CALLER_NAMES, FINDING_CODES } from "../../src/model/names.generated.js";
import { optionsFor } from "../../src/prove/settings.js";
import { found } from "../discover/found.js";
import { grouped, json, linesOf, scanJson } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";

const SETTINGS = ".claude/settings.json";
const QUICK = ["--trust", "--checks", "drain", "--size", "1K"];
const schema = JSON.parse(readFileSync("schemas/config.schema.json", "utf8"));

test("the schema names every code and caller", () => {
  expect(schema.properties.waivers.items.properties.code.enum).toEqual([...FINDING_CODES, "not-proven"]);
  expect(schema.properties.hooks.items.properties.match.properties.caller.enum).toEqual(CALLER_NAMES);
});

test.each([
  [{}, '1 it needs a "version"'],
  [{ version: 2, later: 1 }, "2 it is of version 2, and this hookproof reads version 1"],
  [{ version: 1, trust: true }, '3 it has the unknown key "trust"'],
  [{ version: 1, hooks: [{ isolate: false }] }, '5 hooks[0] has the unknown key "isolate"'],
  [{ version: 1, hooks: [{ sizes: ["big"] }] }, '6 size "big" is not a whole number'],
  [{ version: 1, hooks: [{ env: { "a b": "" } }] }, '6 "a b" is not the name of a variable'],
  [{ version: 1, waivers: [{ code: "hang" }] }, '4 waivers[0] needs a "reason"'],
  [{ version: 1, waivers: [{ code: "hang", reason: " " }] }, "6 waivers[0].reason must not be empty"],
  [
    { version: 1, waivers: [{ code: "hung", reason: "a" }] },
    "5 waivers[0].code must be one of unread-stdin,",
  ],
])("a bad hookproof.json gets its line: %j", async (config, cause) => {
  const { hooks, problems } = await found({
    [SETTINGS]: grouped("Stop", "a"),
    "hookproof.json": json(config),
  });
  expect(problems).toEqual([expect.stringContaining(`error hookproof.json:${cause}`)]);
  expect(hooks).toHaveLength(1);
});

test("the timeout is the flag's, else hookproof.json's, else the config's up to 60 s", () => {
  const timeoutOf = (own, rules, flags) =>
    optionsFor({ hook: { caller: "claude", timeout: own }, rules, waivers: [] }, flags).timeout;
  expect(timeoutOf(5, [{ timeout: 90 }], { timeout: 2 })).toBe(2);
  expect(timeoutOf(5, [{ timeout: 80 }, { timeout: 90 }, {}], {})).toBe(90);
  expect([5, 600, undefined].map((own) => timeoutOf(own, [], {}))).toEqual([5, 60, undefined]);
});

describe.concurrent("in a scan", () => {
  test("a waiver holds for its hook alone, and one that matches nothing is a warning", async () => {
    const waiver = (command, code) => ({ match: { command }, code, reason: "not ours" });
    const root = folderWith({
      [SETTINGS]: grouped("Stop", "true one", "true two"),
      "hookproof.json": json({
        version: 1,
        waivers: [waiver("one", "unread-stdin"), waiver("two", "hang"), waiver("three", "hang")],
      }),
    });
    const { hooks, problems, exitCode } = await scanJson(root, QUICK);
    expect(hooks).toMatchObject([
      { status: "passed", findings: [{ severity: "waived", waiver: "not ours" }] },
      { status: "failed", findings: [{ severity: "error" }] },
    ]);
    expect(linesOf(problems)).toEqual([
      "warning hookproof.json:11 this waiver matches nothing: no hook of it has hang",
      "warning hookproof.json:18 this waiver matches no hook",
    ]);
    expect(exitCode).toBe(1);
    expect((await scanJson(root, [...QUICK, "--no-config"])).hooks[0].status).toBe("failed");
  });

  test("a project's file does not speak for the user's hooks", async () => {
    const HOME = folderWith({ [SETTINGS]: grouped("Stop", "true") });
    const root = folderWith({
      "hookproof.json": json({ version: 1, waivers: [{ code: "unread-stdin", reason: "a" }] }),
    });
    expect((await scanJson(root, [...QUICK, "--user"], { env: { HOME } })).hooks[0].status).toBe("failed");
  });

  test("options reach their hook", async () => {
    const root = folderWith({
      [SETTINGS]: grouped("Stop", '[ "$MODE" = on ] && [ -z "$OFF" ] && cat >/dev/null'),
      "hookproof.json": json({
        version: 1,
        hooks: [
          {
            checks: "drain",
            sizes: ["2K"],
            sourceHints: false,
            env: { MODE: "on" },
            envCases: [{ OFF: "x" }],
          },
        ],
      }),
    });
    const [hook] = (await scanJson(root, ["--trust"])).hooks;
    expect(hook.findings).toMatchObject([{ code: "unread-stdin", env: { OFF: "x" } }]);
    expect(new Set(hook.trials.map((trial) => trial.bytes))).toEqual(new Set([2000]));
  });

  test("each event that must be denied or allowed is tried", async () => {
    const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });
    const root = folderWith({
      [SETTINGS]: grouped("PreToolUse", "case $(cat) in *wipe*) echo no >&2; exit 2;; esac"),
      "hookproof.json": json({
        version: 1,
        hooks: [{ deny: [bash("wipe"), bash("erase")], allow: [bash("ls")] }],
      }),
    });
    const { hooks, exitCode } = await scanJson(root, ["--trust", "--size", "1K"]);
    expect(hooks[0].findings).toMatchObject([
      { code: "wrong-decision", message: expect.stringContaining("erase") },
    ]);
    expect(exitCode).toBe(1);
  });

  test("removing the guard is no way to pass", async () => {
    const root = folderWith({
      [SETTINGS]: grouped("Stop", "cat >/dev/null"),
      "hookproof.json": json({ version: 1, hooks: [{ match: { command: "guard" }, deny: [{}] }] }),
    });
    const { problems, exitCode } = await scanJson(root, QUICK);
    expect(linesOf(problems)).toEqual([expect.stringMatching(/^error hookproof.json:4 .*nothing denies/)]);
    expect(exitCode).toBe(2);
  });

  test("a hook that is not proven is no pass, unless that is waived", async () => {
    const files = { [SETTINGS]: grouped("Stop", "cat >/dev/null", "cat >/dev/null # odd") };
    const match = { command: "odd" };
    const config = { version: 1, hooks: [{ match, payload: { hook_event_name: "Other" } }] };
    const unproven = await scanJson(folderWith({ ...files, "hookproof.json": json(config) }), QUICK);
    expect(unproven).toMatchObject({
      exitCode: 2,
      ok: false,
      hooks: [{ status: "passed" }, { status: "not-proven" }],
    });
    const waivers = [{ match, code: "not-proven", reason: "later" }];
    const waived = await scanJson(
      folderWith({ ...files, "hookproof.json": json({ ...config, waivers }) }),
      QUICK,
    );
    expect(waived).toMatchObject({ exitCode: 0, problems: [], hooks: [{}, { status: "skipped" }] });
  });
});
