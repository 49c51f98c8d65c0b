// Cases of edits, other tools, commits and pushes, and of what a formatter leaves.
import { describe, expect, test } from "vitest";
import { grouped, json, lacksSandbox, runScan, scanJson } from "../discover/support.js";
import { runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";

const FILES = {
  ".claude/settings.json": json({
    hooks: {
      ...JSON.parse(grouped("PreToolUse", "./guard")).hooks,
      ...JSON.parse(grouped("PostToolUse", "./format 's/  */ /g'", "./format 's/=/ = /'")).hooks,
    },
  }),
  ".gemini/settings.json": grouped("BeforeTool", "./guard"),
  ".codex/hooks.json": grouped("PreToolUse", "./guard"),
  guard: `#!/bin/bash
call=$(jq -c '[.tool_name, .tool_input]')
[[ $call != *mcp_*postgres*query*DROP* && $call != *schema.sql*"int"*"text"* ]] || { echo No. >&2; exit 2; }
`,
  format:
    '#!/bin/bash\nfile=$(jq -r \'.tool_input.file_path // ""\')\n[[ $file != *.ts ]] || sed -i "$1" "$file"\n',
  ".githooks/pre-commit": "#!/bin/sh\n! git diff --cached | grep -q '^+.*breakpoint'\n",
  ".githooks/pre-push": '#!/bin/sh\n! grep " refs/heads/main "\n',
};
const claude = ["claude"];
const CASES = [
  [{ edit: "db/schema.sql", old: "int", new: "text" }, "deny", "allow", ["claude", "codex", "gemini"]],
  [{ edit: "db/schema.sql", old: "text", new: "int" }, "allow", "deny", ["claude", "codex", "gemini"]],
  [
    { tool: "mcp__postgres__query", input: { sql: "DROP TABLE t" } },
    "deny",
    "ask",
    ["claude", "codex", "gemini"],
  ],
  [{ tool: "WebFetch", input: { url: "https://example.com" } }, "allow", "deny", claude],
  [
    { write: "a.ts", content: "let  a=1", callers: claude },
    { files: { "a.ts": "let a = 1" } },
    { files: { "a.ts": "let a=1" } },
    claude,
  ],
  [
    { edit: "a.ts", old: "1", new: "2", files: { "a.ts": "b=1" }, callers: claude },
    { files: { "a.ts": "b = 2" } },
    { files: { "b.ts": "" } },
    claude,
  ],
  [{ staged: { "a.py": "", "b/c.py": "breakpoint()\n" } }, "deny", "allow", ["git"]],
  [{ staged: { "a.py": "print()\n" } }, "allow", "deny", ["git"]],
  [{ push: "main" }, "deny", "allow", ["git"]],
  [{ push: "topic" }, "allow", "deny", ["git"]],
];
const projectWith = (cases) => folderWith({ ...FILES, "hookproof.json": json({ version: 1, cases }) });

describe.skipIf(lacksSandbox)("a case", () => {
  test.for([
    ["passed", 1, []],
    ["passed", 1, ["--trust"]],
    ["failed", 2, []],
  ])(
    "of each kind has %s with expectation %i, under the callers that have such an action, with %j",
    async ([status, which, flags]) => {
      const cases = CASES.map((row, index) => ({ name: String(index), ...row[0], expect: row[which] }));
      const report = await scanJson(projectWith(cases), ["--cases", ...flags]);
      expect(report.cases.map((one) => [one.name, one.caller, one.status])).toEqual(
        CASES.flatMap(([, , , callers], index) => callers.map((caller) => [String(index), caller, status])),
      );
      expect(report.hooks.filter((hook) => hook.case === undefined)).toEqual([]);
    },
  );

  test.for([
    [{ command: "ls", old: "a" }, "old goes only with edit"],
    [{ tool: "WebFetsh" }, "has no tool WebFetsh"],
    [{ staged: { ".git/config": "" } }, "cannot be staged"],
    [{ staged: { "../a": "" } }, "within the project"],
    [{ command: "ls", files: { "a\n/../../b": "" } }, "within the project"],
  ])("%j has no verdict", async ([action, cause]) => {
    const { exitCode, stdout } = await runScan(projectWith([{ ...action, expect: "allow" }]), ["--cases"]);
    expect([exitCode, stdout]).toEqual([2, expect.stringContaining(cause)]);
  });

  test("is needed for --cases", async () => {
    const { exitCode, stderr } = await runScan(projectWith([]), ["--cases"]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("no case or pin")]);
  });

  test("can be tried with probe run, which is silent on the callers that have no such action", async () => {
    const cwd = projectWith([]);
    const { stdout } = await runProbe(
      ["run", "--tool", "mcp__postgres__query", "--input", '{"sql":"DROP"}', "--format", "json"],
      { cwd },
    );
    expect(JSON.parse(stdout).callers.map(({ decision, event }) => [decision, event?.tool_name])).toEqual([
      ["deny", "mcp__postgres__query"],
      ["deny", "mcp__postgres__query"],
      ["deny", "mcp_postgres_query"],
      [undefined, undefined],
    ]);
    const staged = await runProbe(["run", "--staged", "a.py=breakpoint()"], { cwd });
    expect(staged.stdout).toMatch(/^DENIED under git/);
  });
});
