import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { json, lacksSandbox, linesOf, scanJson } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";
import { findingsOf } from "../helpers/probe.js";
import { lacks } from "../helpers/tools.js";

const projectWith = (event, matcher, handler, { file = ".claude/settings.json", ...files } = {}) =>
  folderWith({
    [file]: json({ hooks: { [event]: [{ matcher, hooks: [{ type: "command", ...handler }] }] } }),
    ...files,
  });
const QUICK = ["--size", "1K"];
const READS = "cat >/dev/null";

describe.skipIf(lacksSandbox || lacks("jq")).concurrent("a scan", () => {
  test.for([
    [
      "a condition that its matcher leaves out",
      "PreToolUse",
      "Edit",
      { command: READS, if: "Bash(rm *)" },
      ["error never-runs"],
    ],
    ["a condition within its matcher", "PreToolUse", "Edit|Bash", { command: READS, if: "Bash(rm *)" }, []],
    [
      "an async gate on Stop",
      "Stop",
      undefined,
      { command: `${READS}; exit 2`, async: true },
      ["warning cannot-block"],
    ],
    ["one that wakes the agent", "Stop", undefined, { command: `${READS}; exit 2`, asyncRewake: true }, []],
  ])("of %s", async ([, event, matcher, handler, expected]) => {
    const { hooks } = await scanJson(projectWith(event, matcher, handler), QUICK);
    expect(findingsOf(hooks[0])).toEqual(expected);
  });

  test("warns of a condition under a caller that has none", async () => {
    const project = projectWith(
      "PreToolUse",
      "Bash",
      { command: READS, if: "Bash(rm *)" },
      { file: ".codex/hooks.json" },
    );
    expect(linesOf((await scanJson(project, QUICK)).problems)).toEqual([
      expect.stringContaining('ignores "if"'),
    ]);
  });

  const script = (event, matcher, body, files) =>
    projectWith(
      event,
      matcher,
      { command: '"$CLAUDE_PROJECT_DIR"/h' },
      { h: `#!/bin/sh\n${body}\n`, ...files },
    );

  test.for([
    [
      "at a trigger",
      'case $(jq -r .tool_input.command) in *"git commit"*) absent-scanner || exit 2;; esac',
      "absent-scanner",
    ],
    [
      "to read the event",
      'text=$(absent-parser)\ncat >/dev/null\ncase $text in *"rm -rf"*) exit 2;; esac',
      "absent-parser",
    ],
  ])("does not prove a guard that lacks a program %s", async ([, body, program]) => {
    const { hooks } = await scanJson(script("PreToolUse", "Bash", body), QUICK);
    expect(hooks[0]).toMatchObject({ status: "not-proven", missingPrograms: [program] });
  });

  test("finds a guard that looks for its command in an argument", async () => {
    const { hooks } = await scanJson(
      script("PreToolUse", "Bash", 'case $1 in *"rm -rf"*) exit 2;; esac'),
      QUICK,
    );
    expect(findingsOf(hooks[0])).toContain("error misreads-event");
  });

  test("reaches a guard of the branch, whatever the project's own repository holds", async () => {
    const body = `${READS}\n[ "$(git branch --show-current)" != main ] || { echo Not on main. >&2; exit 2; }`;
    const { hooks } = await scanJson(
      script("PreToolUse", "Edit", body, { ".git": "gitdir: /nowhere\n" }),
      QUICK,
    );
    expect(hooks[0].seen).toContainEqual(expect.stringMatching(/^denied .* the branch "main"/));
  });

  test("shows a hook no change in the repository but the guessed ones", async () => {
    const body = `${READS}\nif git status --short | grep -v -e notes.txt -e mydir >&2; then exit 2; fi`;
    const { hooks } = await scanJson(script("Stop", undefined, body), QUICK);
    expect([hooks[0].status, hooks[0].seen]).toEqual([
      "not-proven",
      [expect.stringContaining("never reacted")],
    ]);
  });

  test("keeps a switch on, so that a hook that leaves early does not hide the fault behind it", async () => {
    const body =
      '[ "$GUARD_ENABLED" = 1 ] || exit 0\ncase $(jq -r .tool_input.command) in *"rm -rf"*) echo Blocked >&2; exit 1;; esac';
    const { hooks } = await scanJson(script("PreToolUse", "Bash", body), QUICK);
    expect(findingsOf(hooks[0])).toEqual(["error unread-stdin", "warning cannot-block"]);
  });

  test("never starts the git of a PATH that the project sets", async () => {
    const project = script("Stop", undefined, `${READS}; : git rev-parse`, {
      "bin/git": '#!/bin/sh\n: >"$0.ran"\n',
    });
    const env = { PATH: `${project}/bin:/usr/bin:/bin` };
    const { hooks } = await scanJson(project, [...QUICK, "--env", `PATH=${env.PATH}`]);
    expect([hooks[0].status, existsSync(join(project, "bin/git.ran"))]).toEqual(["passed", false]);
  });

  test("tries each of a guard's rules in a subfolder", async () => {
    const body =
      'c=$(jq -r .tool_input.command)\ncase $c in *"rm -rf"*) echo No rm. >&2; exit 2;; esac\nif printf %s "$c" | grep -sqFf rules.txt; then echo Listed. >&2; exit 2; fi';
    const { hooks } = await scanJson(
      script("PreToolUse", "Bash", body, { "rules.txt": "pulumi destroy\n", "src/a": "" }),
      QUICK,
    );
    expect(findingsOf(hooks[0])).toEqual(["error folder-sensitive"]);
  });

  test("leaves a subfolder with a lock file to its own rules", async () => {
    const body =
      'c=$(jq -r .tool_input.command)\n[ ! -f yarn.lock ] || exit 0\ncase $c in *"yarn add"*) echo No. >&2; exit 2;; esac';
    const { hooks } = await scanJson(
      script("PreToolUse", "Bash", body, { "old/yarn.lock": "", "web/a": "" }),
      QUICK,
    );
    expect([findingsOf(hooks[0]), hooks[0].seen[0]]).toEqual([[], expect.stringContaining("yarn add")]);
  });

  test("warns of a loop that only a repository with changes starts", async () => {
    const body = `${READS}\n[ -z "$(git status --short 2>/dev/null)" ] || { echo Commit. >&2; exit 2; }`;
    expect(findingsOf((await scanJson(script("Stop", undefined, body), QUICK)).hooks[0])).toEqual([
      "warning stop-loop",
    ]);
  });

  test.for([
    ["a file", `${READS}\n[ -f docs/plan.md ] || exit 0\necho Follow the plan.`, "the file docs/plan.md"],
    [
      "a program",
      `${READS}\nif command -v absent-bell >/dev/null; then absent-bell; fi`,
      "would run absent-bell",
    ],
  ])("gives a hook that does nothing %s that it looks for", async ([, body, seen]) => {
    const { hooks } = await scanJson(script("SessionStart", undefined, body), QUICK);
    expect([hooks[0].status, hooks[0].seen]).toEqual(["passed", [expect.stringContaining(seen)]]);
  });

  test.for([[[]], [["--trust", "--explore"]]])(
    "does not blame a guard of the branch for a subfolder: %j",
    async ([flags]) => {
      const body = `${READS}\n[ "$(git branch --show-current)" != main ] || { echo Not on main. >&2; exit 2; }`;
      const { hooks } = await scanJson(script("PreToolUse", "Bash", body, { "lib/a": "" }), [
        ...QUICK,
        ...flags,
      ]);
      expect(findingsOf(hooks[0])).toEqual([]);
    },
  );

  test("finds a script from the top of a repository, in an export that is none", async () => {
    const command = '"$(git rev-parse --show-toplevel)"/h';
    const h = '#!/bin/sh\ncase $(cat) in *"helm uninstall"*) echo No. >&2; exit 2;; esac\n';
    const { hooks } = await scanJson(projectWith("PreToolUse", "Bash", { command }, { h }), QUICK);
    expect([findingsOf(hooks[0]), hooks[0].seen]).toEqual([
      [],
      [expect.stringContaining('denied "helm uninstall"')],
    ]);
  });

  test("says where the project has a script that is named by its author's path", async () => {
    const project = projectWith(
      "Stop",
      undefined,
      { command: "sh ~/code/app/hooks/h.sh" },
      { "hooks/h.sh": READS },
    );
    expect((await scanJson(project, QUICK)).hooks[0].findings[0].fix).toContain("at hooks/h.sh");
  });

  test("tries each tool that the matcher takes", async () => {
    const body = 'set -u\ncase $(jq -r .tool_name) in WebFetch) echo "$adress";; esac';
    const { hooks } = await scanJson(script("PreToolUse", "Bash|WebFetch", body), QUICK);
    expect(findingsOf(hooks[0])).toEqual(["error crashes"]);
  });

  test("takes triggers from a list that the hook reads", async () => {
    const body =
      'if jq -r .tool_input.command | grep -Ff "$CLAUDE_PROJECT_DIR/forbidden.txt" >&2; then exit 2; fi';
    const { hooks } = await scanJson(
      script("PreToolUse", "Bash", body, { "forbidden.txt": "pulumi destroy\n" }),
      QUICK,
    );
    expect(hooks[0].seen).toEqual([expect.stringContaining('denied "pulumi destroy"')]);
  });
});
