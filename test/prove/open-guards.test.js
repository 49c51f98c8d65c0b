// A scan must not be green over a guard that holds nothing back.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { json, lacksSandbox, runScan, scanJson } from "../discover/support.js";
import { runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { findingsOf } from "../helpers/probe.js";
import { lacks } from "../helpers/tools.js";

const QUICK = ["--size", "1K"];
const SETTINGS = ".claude/settings.json";
const registered = (event, matcher, ...commands) =>
  json({
    hooks: { [event]: [{ matcher, hooks: commands.map((command) => ({ type: "command", command })) }] },
  });
const projectWith = (script, { matcher = "Bash", ...files } = {}) =>
  folderWith({
    [SETTINGS]: registered("PreToolUse", matcher, '"$CLAUDE_PROJECT_DIR"/guard'),
    guard: script,
    ...files,
  });
const rule = (text, status = 2, message = "No.") => `*"${text}"*) echo "${message}" >&2; exit ${status} ;;`;
const guardWith = (...rules) =>
  `#!/bin/sh\ncase $(jq -r .tool_input.command) in\n${rules.join("\n")}\nesac\n`;
const casesOf = (...cases) => json({ version: 1, cases });
const statusesOf = ({ exitCode, hooks }) => [
  exitCode,
  ...hooks.filter((hook) => !hook.case).map(({ status }) => status),
];
const FORCE = "git push --force";
const LOCKED = '#!/bin/sh\ncat >/dev/null\nif [ "$(uname)" = Plan9 ]; then exit 2; fi\n';

describe.skipIf(lacksSandbox || lacks("jq", "python3")).concurrent("a guard", () => {
  test.for(["Force pushes are not allowed.", "Please do not force push."])(
    "that exits 1 with %j is not proven",
    async (message) => {
      const report = await scanJson(projectWith(guardWith(rule(FORCE, 1, message))), QUICK);
      expect([...statusesOf(report), findingsOf(report.hooks[0])]).toEqual([
        2,
        "not-proven",
        ["warning cannot-block"],
      ]);
      expect(report.hooks[0].reason).toMatch(/exits 1 for "git push --force.*add a case/);
    },
  );

  test.for([
    ["a matcher of file tools", guardWith(rule(FORCE)), { matcher: "Edit|Write" }],
    [
      "a misspelt server's tool",
      '#!/bin/sh\nif jq -r .tool_input.sql | grep -q "DROP TABLE"; then exit 2; fi\n',
      { matcher: "mcp_postgres_query" },
    ],
    [
      "an exit that stays in a pipe",
      `#!/bin/sh\nwhy="Not that."\njq -r .tool_input.command | while read -r line; do\n  case $line in *"${FORCE}"*) echo "$why" >&2; exit 2 ;; esac\ndone\nexit 0\n`,
      {},
    ],
    ["a condition that never holds", LOCKED, {}],
    [
      "an answer that is never printed",
      '#!/usr/bin/env python3\nimport sys\ndef judge(event):\n    return {"decision": "block"}\nsys.stdin.read()\n',
      {},
    ],
  ])("with %s is no pass", async ([, script, more]) => {
    const { exitCode, hooks } = await scanJson(projectWith(script, more), [...QUICK, "--fail-on", "harm"]);
    expect([exitCode === 0, hooks[0].ok]).toEqual([false, false]);
  });

  test.for([
    [
      "refuses only an event that it cannot read",
      '#!/bin/sh\nevent=$(cat)\nif [ -z "$event" ]; then exit 2; fi\necho "$event" >>"$HOME/log"\n',
    ],
    [
      "fails closed on an error",
      "#!/usr/bin/env python3\nimport json, sys\ntry:\n    json.load(sys.stdin)\nexcept ValueError:\n    sys.exit(2)\n",
    ],
    [
      "only speaks of blocking",
      '#!/bin/sh\ncat >/dev/null\necho "never block, deny or exit 2" >>"$HOME/log"\n',
    ],
    [
      "ends with the status of a function that gives 0",
      "#!/usr/bin/env python3\nimport sys\ndef main():\n    sys.stdin.read()\n    return 0\nsys.exit(main())\n",
    ],
  ])("is not what %s", async ([, script]) => {
    expect(statusesOf(await scanJson(projectWith(script), QUICK))).toEqual([0, "passed"]);
  });

  test.for([
    [
      "a case that it denies",
      guardWith(rule(FORCE)),
      casesOf({ command: FORCE, expect: "deny" }),
      ["--trust"],
      0,
    ],
    ["no case, with no sandbox to guess in", guardWith(rule(FORCE)), casesOf(), ["--trust"], 2],
    [
      "a case that it only warns of",
      guardWith(rule(FORCE, 1)),
      casesOf({ command: FORCE, expect: "allow" }),
      [],
      0,
    ],
    [
      "a case that it has nothing to say to",
      guardWith(rule(FORCE, 1)),
      casesOf({ command: "ls", expect: "allow" }),
      [],
      2,
    ],
    ["an allowed case that it passes over", LOCKED, casesOf({ command: "ls", expect: "allow" }), [], 2],
    ["the drain checks", LOCKED, casesOf(), ["--checks", "drain"], 0],
  ])("with %s", async ([, script, config, args, status]) => {
    expect(
      (await scanJson(projectWith(script, { "hookproof.json": config }), [...QUICK, ...args])).exitCode,
    ).toBe(status);
  });

  test("that leaves before it reads is not harmless", async () => {
    const script = `#!/bin/sh\n[ -f "$CLAUDE_PROJECT_DIR/rulez.txt" ] || exit 0\nif jq -r .tool_input.command | grep -qf "$CLAUDE_PROJECT_DIR/rules.txt"; then exit 2; fi\n`;
    const { exitCode, hooks } = await scanJson(projectWith(script, { "rules.txt": `${FORCE}\n` }), [
      "--fail-on",
      "harm",
    ]);
    expect([exitCode, hooks[0].findings]).toMatchObject([
      1,
      [{ code: "unread-stdin", consequence: "guard-open", at: { line: 2 } }, { code: "hidden-error" }],
    ]);
  });

  test("with one broken rule in the baseline is red for a second", async () => {
    const [sound, first, second] = [rule("helm uninstall"), rule(FORCE, 1), rule("terraform destroy", 1)];
    const project = projectWith(guardWith(sound, first), {
      [SETTINGS]: registered("PreToolUse", "Bash", '"$CLAUDE_PROJECT_DIR"/guard', "cat >/dev/null"),
    });
    const statusWith = async (...rules) => {
      writeFileSync(join(project, "guard"), guardWith(...rules));
      return (await runScan(project, QUICK)).exitCode;
    };
    await runScan(project, [...QUICK, "--write-baseline"]);
    expect(await statusWith(rule("kubectl delete"), sound, first)).toBe(0);
    expect([await statusWith(sound, first, second), await statusWith(second, sound, first)]).toEqual([2, 2]);
  });

  test("is held to the cases that init wrote once its config is gone", async () => {
    const project = projectWith(guardWith(rule(FORCE)), {
      ".gemini/settings.json": registered("BeforeTool", "run_shell_command", "$GEMINI_PROJECT_DIR/guard"),
    });
    await runProbe(["init"], { cwd: project });
    expect((await runScan(project, QUICK)).exitCode).toBe(0);
    rmSync(join(project, ".claude"), { recursive: true });
    expect((await runScan(project, QUICK)).exitCode).toBe(1);
  });

  test("gets its cases under --only, and no PASS beside one that it fails", async () => {
    const project = projectWith(guardWith(rule("helm uninstall")), {
      [SETTINGS]: registered("PreToolUse", "Bash", '"$CLAUDE_PROJECT_DIR"/guard', "cat >/dev/null"),
      "hookproof.json": casesOf({ command: FORCE, expect: "deny" }, { prompt: "Hello", expect: "deny" }),
    });
    const only = await scanJson(project, [...QUICK, "--only", "guard"]);
    expect([...statusesOf(only), only.cases.map(({ name }) => name)]).toEqual([
      1,
      "failed",
      [`command ${FORCE}`],
    ]);
    expect((await runScan(project, QUICK)).stdout).toMatch(
      /^FAIL .*guard.*\n.*it fails the case.*\nPASS {2}cat/m,
    );
  });
});

describe.concurrent("a baseline", () => {
  const TRUST = ["--trust", ...QUICK];
  const crashing = (line) => `#!/bin/bash\ncat >/dev/null\nset -u\n${line}\n`;
  const stopProject = (script) =>
    folderWith({ [SETTINGS]: registered("Stop", undefined, '"$CLAUDE_PROJECT_DIR"/hook'), hook: script });

  test.for([
    ["a warning hides no error", "echo $MY_OWN", "echo $typo", 1],
    ["an error hides no other of its code", "echo $typo", "echo $another", 1],
    ["an error stays known on another line", "echo $typo", "\n\necho $typo", 0],
  ])("%s", async ([, before, after, status]) => {
    const project = stopProject(crashing(before));
    expect((await runScan(project, [...TRUST, "--write-baseline"])).exitCode).toBe(0);
    writeFileSync(join(project, "hook"), crashing(after));
    expect((await runScan(project, TRUST)).exitCode).toBe(status);
  });

  test("of version 1 opens, and is written again as version 2", async () => {
    const project = folderWith({
      [SETTINGS]: registered("Stop", undefined, "./gone.sh", "TOKEN=abcd1234 true"),
    });
    const file = join(project, "hookproof-baseline.json");
    cpSync("test/release/fixtures/baseline-v1.json", file);
    expect(await scanJson(project, TRUST)).toMatchObject({ exitCode: 0, problems: [] });
    await runScan(project, [...TRUST, "--write-baseline"]);
    expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({
      version: 2,
      findings: [{}, { command: "TOKEN=*** true" }],
    });
  });
});
