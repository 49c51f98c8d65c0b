import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, test } from "vitest";
import { grouped, json, lacksSandbox, runScan, scanJson } from "../discover/support.js";
import { runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { findingsOf } from "../helpers/probe.js";
import { lacks } from "../helpers/tools.js";

const BASH = "#!/usr/bin/env bash\nc=$(jq -r .tool_input.command)\n";
const PYTHON =
  '#!/usr/bin/env python3\nimport json, re, sys\nc = json.load(sys.stdin)["tool_input"]["command"]\n';
const MODULE =
  'import { json } from "node:stream/consumers";\nconst c = (await json(process.stdin)).tool_input.command;\n';

/** A project whose one hook is `command`, or the file `hook`. */
function projectWith(files, { command = '"$CLAUDE_PROJECT_DIR"/hook', event = "PreToolUse" } = {}) {
  const matcher = event === "PreToolUse" ? "Bash" : undefined;
  const hooks = { [event]: [{ matcher, hooks: [{ type: "command", command }] }] };
  return folderWith({ ...files, ".claude/settings.json": json({ hooks }) });
}

const hookOf = async (folder) => (await scanJson(folder, ["--size", "1K"])).hooks[0];
const rulesOf = ({ rules = [] }) =>
  rules.map(({ at, reached }) => `${reached ? "" : "not "}${basename(at.file)}:${at.line}`);

describe.skipIf(lacks("jq", "python3", "git") || lacksSandbox).concurrent("a traced hook", () => {
  test.for([
    [
      "sh, behind two conditions",
      {
        hook: '#!/usr/bin/env sh\nc=$(jq -r .tool_input.command)\ncase $c in helm*)\n  case $c in *" prod"*) exit 2 ;; esac\nesac\n',
      },
      ["hook:4"],
    ],
    [
      "bash, with a pattern that is built as it runs",
      { hook: `${BASH}verb=des\npattern="terraform \${verb}troy"\n[[ $c =~ $pattern ]] && exit 2\nexit 0\n` },
      ["hook:5"],
    ],
    [
      "bash, with rules in a file",
      {
        hook: `${BASH}grep -qEf "$(dirname "$0")/rules" <<<"$c" && exit 2\nexit 0\n`,
        rules: "mkfs\nhelm +uninstall\n",
      },
      ["rules:1", "rules:2"],
    ],
    [
      "bash that turns its own tracing off",
      { hook: `${BASH}set +x\nPS4=mine\n[[ $c == *mkfs* ]] && exit 2\nexit 0\n` },
      ["hook:5"],
    ],
    [
      "Python, with a table",
      {
        hook: `${PYTHON}RULES = [\n  r"^mkfs",\n  r"helm\\s+uninstall",\n]\nif any(re.search(r, c) for r in RULES):\n  sys.exit(2)\n`,
      },
      ["hook:5", "hook:6"],
    ],
    [
      "Python, with a list of faults",
      {
        hook: `${PYTHON}faults = []\nif len(c) > 900: faults.append("long")\nif c.count("mkfs"): faults.append("mkfs")\nif faults: sys.exit(2)\n`,
      },
      ["hook:5", "hook:6"],
    ],
    [
      "bash that hands over to Python",
      {
        hook: '#!/bin/bash\nexec python3 "$(dirname "$0")/judge.py"\n',
        "judge.py": `${PYTHON}if c.split()[:2] == ["helm", "uninstall"]:\n  sys.exit(2)\n`,
      },
      ["judge.py:4"],
    ],
    [
      "an ES module, with a switch",
      {
        hook: '#!/bin/sh\nexec node "$(dirname "$0")/judge.mjs"\n',
        "judge.mjs": `${MODULE}switch (c.split(" ")[0]) {\n  case "mkfs": process.exit(2);\n}\nif (/helm (uninstall|delete)/.test(c)) process.exit(2);\n`,
      },
      ["judge.mjs:4", "judge.mjs:6"],
    ],
  ])("has each rule reached: %s", async ([, files, rules], { expect }) => {
    const folder = projectWith(files);
    const report = await hookOf(folder);

    expect([report.status, ...findingsOf(report)]).toEqual(["passed"]);
    expect(rulesOf(report)).toEqual(rules);
    for (const [name, text] of Object.entries(files))
      expect(readFileSync(`${folder}/${name}`, "utf8")).toBe(text);
  });

  test("is told of a rule that was not reached, and of what stood in the way", async ({ expect }) => {
    const hook = `${BASH}[[ $c == mkfs* ]] && exit 2\nif [ "$(date +%Y)" = 1999 ]; then exit 2; fi\n`;
    const { stdout, exitCode } = await runScan(projectWith({ hook }), ["--size", "1K"]);

    expect(exitCode).toBe(0);
    expect(stdout).toContain("reached 1 of 2 rules");
    expect(stdout).toMatch(/hook:4.*date \+%Y/);
  });

  test("is seen to refuse once the tests that it runs fail", async ({ expect }) => {
    const hook = `#!/bin/bash\n[ "$(jq .stop_hook_active)" = true ] && exit 0\n"$CLAUDE_PROJECT_DIR"/check || exit 2\n`;
    const report = await hookOf(projectWith({ hook, check: "#!/bin/sh\n" }, { event: "Stop" }));

    expect([report.status, ...rulesOf(report)]).toEqual(["passed", "hook:3"]);
    expect(report.seen.join()).toMatch(/sent the agent back to work .* a failing .*check/);
  });

  test.for([
    ["Stop", "exit 2", "not-proven"],
    ["Stop", "exit 1", "passed"],
    ["pre-commit", "exit 1", "not-proven"],
    ["post-commit", "exit 1", "passed"],
  ])("on %s, with an %s that no run gets to, is %s", async ([event, exit, status], { expect }) => {
    const hook = `#!/bin/sh\ncat >/dev/null\nif [ "$(date +%Y)" = 1999 ]; then ${exit}; fi\n`;
    const folder =
      event === "Stop" ? projectWith({ hook }, { event }) : folderWith({ [`.githooks/${event}`]: hook });

    expect((await hookOf(folder)).status).toBe(status);
  });

  test.skipIf(lacks("bun")).for([
    ["an ES module", "const c: string = (await Bun.stdin.json()).tool_input.command;", "dead-rule:3"],
    [
      "CommonJS",
      'const c = JSON.parse(require("fs").readFileSync(0, "utf8")).tool_input.command;',
      "dead-rule:3",
    ],
    ["a wrong field", 'const c = (await Bun.stdin.json()).toolInput?.command ?? "";', "misreads-event:1"],
  ])("is watched under Bun: %s", async ([, opening, found], { expect }) => {
    const guard = `${opening}\nif (/mkfs/.test(c)) process.exit(2);\nif (c.toLowerCase().includes("DROP TABLE")) process.exit(2);\n`;
    const { findings } = await hookOf(
      projectWith({ "guard.ts": guard }, { command: 'bun "$CLAUDE_PROJECT_DIR"/guard.ts' }),
    );

    expect(findings.map(({ code, at }) => `${code}:${at.line}`)).toEqual([found]);
  });

  test("is not blamed for an optional list that is absent", async ({ expect }) => {
    const hook = `${BASH}grep -qFf "$CLAUDE_PROJECT_DIR/mine.txt" <<<"$c" 2>/dev/null && exit 2\n[[ $c == *mkfs* ]] && exit 2\nexit 0\n`;
    const report = await hookOf(projectWith({ hook }));

    expect([report.status, ...findingsOf(report)]).toEqual(["passed"]);
  });

  test("that hides from the tracer gets stock events, and its pass says so", async ({ expect }) => {
    const files = { "judge.py": `${PYTHON}if "helm uninstall" in c:\n  sys.exit(2)\n` };
    const folder = projectWith(files, { command: 'python3 -I "$CLAUDE_PROJECT_DIR"/judge.py' });
    const { stdout, exitCode } = await runScan(folder, ["--size", "1K"]);

    expect(exitCode).toBe(0);
    expect(stdout).toContain('denied "helm uninstall"');
    expect(stdout).toContain("cannot be traced");
  });

  test("has its line at fault shown, in text and to GitHub", async ({ expect }) => {
    const lost = 'echo "$c" | while read -r w; do [[ $w == mkfs* ]] && exit 2; done';
    const folder = projectWith({ hook: `${BASH}\n${lost}\nexit 0\n` });
    const scan = async (format) => (await runScan(folder, ["--size", "1K", "--format", format])).stdout;

    expect(await scan("text")).toMatch(/hook:4\n.*4 \| echo "\$c" \| while/);
    expect(await scan("github")).toContain("::error file=hook,line=4,title=cannot-block::");
  });

  test("that leaves before it reads has that exit named", async ({ expect }) => {
    const folder = folderWith({
      hook: '#!/bin/sh\ntrue\n[ -n "$TMUX" ] || exit 0\ncat >/dev/null\n',
      ".claude/settings.json": grouped("Stop", '"$CLAUDE_PROJECT_DIR"/hook'),
    });
    const [finding] = (await hookOf(folder)).findings;

    expect(finding).toMatchObject({ code: "unread-stdin", at: { file: "hook", line: 3 } });
  });

  test("that fails a case is told where it left, and probe run shows the way there", async ({ expect }) => {
    const folder = projectWith({
      hook: `${BASH}[[ $c == git* ]] && exit 0\n[[ $c == *--force* ]] && exit 2\nexit 0\n`,
      "hookproof.json": json({ version: 1, cases: [{ command: "git push --force", expect: "deny" }] }),
    });
    const scanned = await runScan(folder, ["--size", "1K"]);
    const { stdout } = await runProbe(["run", "--command", "git push --force", "--trace"], { cwd: folder });

    expect(scanned.stdout).toContain("has no objection (exit 0, at hook:3)");
    expect(stdout).toContain("[[ $c == git* ]] && exit 0");
    expect(stdout).not.toContain("*--force*");
  });
});
