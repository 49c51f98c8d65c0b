import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { probe } from "../../src/index.js";
import { json, lacksSandbox, linesOf, rowOf, scanJson } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";
import { findingsOf } from "../helpers/probe.js";

async function repository(files, ...settings) {
  const folder = folderWith(files);
  await execa("git", ["init", "--quiet", "--template="], { cwd: folder });
  for (const setting of settings) await execa("git", ["config", ...setting], { cwd: folder });
  return folder;
}
const sh = (body) => `#!/bin/sh\n${body}\n`;
const QUICK = ["--size", "1K"];
const STAGED = "git diff --cached --name-only";
const NO_MARK = 'if grep -q "DO NOT SHIP" "$f"; then echo "Not for shipping: $f" >&2; exit 1; fi';

describe.skipIf(lacksSandbox).concurrent("a hook of a commit", () => {
  test.for([
    [
      ".git/hooks/pre-commit",
      sh(`for f in $(${STAGED}); do cat "$f" || exit 1; done`),
      ["error content-sensitive"],
    ],
    [".git/hooks/pre-commit", sh(`${STAGED} -z --diff-filter=d | xargs -0 cat`), []],
    [
      ".githooks/pre-commit",
      sh(`if ${STAGED} | grep " "; then echo "No spaces in names." >&2; exit 1; fi`),
      [],
    ],
    [".githooks/commit-msg", sh('grep -q "^JIRA-" "$1" || { echo "Name a ticket." >&2; exit 1; }'), []],
    [".githooks/pre-commit", sh("if git diff --cahced | grep -q KEY; then exit 1; fi"), ["error crashes"]],
    [".githooks/pre-commit", sh("if git log -1 --onelin | grep -q WIP; then exit 1; fi"), ["error crashes"]],
    [".githooks/pre-commit", sh("cd / && git diff --cached | grep -q KEY && echo KEY; exit 0"), []],
    [".husky/pre-commit", `files=$(${STAGED} | grep '\\.py$')\n`, ["error crashes"]],
    [".husky/pre-commit", `files=$(${STAGED} | grep '\\.py$' || true)\n`, []],
    [
      "lefthook.yml",
      "pre-commit:\n  commands:\n    go:\n      glob: \"*.go\"\n      run: sh -c 'cat $1' - {staged_files}\n",
      ["error content-sensitive"],
    ],
    [
      "lefthook.yml",
      `pre-commit:\n  commands:\n    go:\n      glob: "*.go"\n      run: files=$(${STAGED} | grep go$) && bash -c 'test -f {staged_files} '\n`,
      [],
    ],
    [
      ".githooks/pre-commit",
      sh(`for f in $(${STAGED}); do [ -f "$f" ] || continue; ${NO_MARK}; done`),
      ["error content-sensitive"],
    ],
    [
      ".githooks/pre-commit",
      sh(`${STAGED} | while read -r f; do\n${NO_MARK}\ndone 2>&1; exit 0`),
      ["error cannot-block", "warning content-sensitive"],
    ],
    [
      ".githooks/pre-commit",
      sh(`if git diff --cached | grep -q "DO NOT SHIP"; then echo "Not for shipping." >&2; exit 1; fi`),
      [],
    ],
    [".githooks/commit-msg", `#!/usr/bin/env node\nthrow new Error("Name a JIRA ticket first.");`, []],
    [".husky/pre-commit", "function check { true; }\n", ["error crashes"]],
    [".husky/pre-commit", sh('. "$(dirname "$0")/_/husky.sh"\ntest -n "$(git diff --cached)"'), []],
    [".husky/pre-commit", "# husky\nif then\n", ["error crashes"]],
    [".husky/pre-commit", "sh scripts/gone.sh\n", ["error cannot-start"]],
    [".githooks/commit-msg", sh('node ./scripts/gone.js "$1"'), ["error cannot-start"]],
    ["lefthook.yml", "pre-push:\n  jobs:\n    - run: sh ./gone.sh\n", ["error cannot-start"]],
    [
      "lefthook.yml",
      "templates:\n  find: grep -qE\ncommit-msg:\n  jobs:\n    - run: \"{find} '^[a-z]{4}:' {1}\"\n",
      [],
    ],
    ["lefthook.yml", "pre-commit:\n  jobs:\n    - run: if then\n", ["error crashes"]],
    [
      "lefthook.yml",
      'pre-commit:\n  commands:\n    go:\n      glob: "*.go"\n      run: test -f {staged_files}\n',
      [],
    ],
  ])("in %s: %j", async ([file, text, expected]) => {
    const { hooks, exitCode } = await scanJson(await repository({ [file]: text }));
    expect([hooks.map(findingsOf), exitCode]).toEqual([[expected], Math.min(1, expected.length)]);
    if (expected.length === 0)
      expect(hooks[0].seen[0]).toMatch(text.includes("JIRA") ? /^refused/ : /^(?:allowed|denied)/);
  });

  test.for(["sh advice.sh || true", "sh advice.sh; exit 0"])(
    "a refusal that may be put up with on purpose is a warning: %s",
    async (line) => {
      const files = {
        ".githooks/pre-commit": sh(line),
        "advice.sh":
          'if git diff --cached | grep -q "DO NOT SHIP"; then echo "Not for shipping." >&2; exit 1; fi\n',
      };
      expect((await scanJson(await repository(files))).hooks).toMatchObject([
        { ok: true, findings: [{ code: "cannot-block", severity: "warning" }] },
      ]);
    },
  );

  test.for([
    ['echo "Open a request." >&2; status=1', []],
    ['echo "$stauts"', ["error crashes"]],
  ])("a guard of main that only advises, unless told to be strict: %s", async ([work, expected]) => {
    const code = `set -u; status=0\nwhile read -r _ _ to _; do\n  if [ "$to" = refs/heads/main ]; then ${work}; fi\ndone\n[ -f strict ] || exit 0\nexit $status`;
    const { hooks } = await scanJson(await repository({ ".git/hooks/pre-push": sh(code) }), QUICK);
    expect(findingsOf(hooks[0])).toEqual(expected);
  });

  test.for([
    ['if [ -n "$STRICT" ]; then\n  exit $status\nfi', []],
    ['[ -z "$STRICT" ] || exit $status', []],
    ['if [ "$status" -ne 0 ]; then\n  exit $status\nfi', ["error cannot-block"]],
    ["rm -f list.tmp && exit $status", ["error cannot-block"]],
    ["echo Checked.; exit $status", ["error cannot-block"]],
  ])(
    "a status that stays in a subshell is a fault where the hook means to end with it: %j",
    async ([end, expected]) => {
      const code = `status=0\ncat | while read -r _ _ to _; do\n  if [ "$to" = refs/heads/main ]; then echo "Open a request." >&2; status=1; fi\ndone\n${end}`;
      const { hooks } = await scanJson(await repository({ ".git/hooks/pre-push": sh(code) }), QUICK);
      expect(findingsOf(hooks[0])).toEqual(expected);
    },
  );

  test.for([
    ['echo "$subject" >/dev/null', []],
    ['echo "$subjcet"', ["error crashes"]],
  ])("the commits that pre-push is told of exist: %s", async ([rest, expected]) => {
    const code = `set -eu\nread -r _ id _\ncat >/dev/null\ncase $id in 0000000*) exit 0; esac\nsubject=$(git log -1 --format=%s "$id" origin/main)\n${rest}`;
    const { hooks } = await scanJson(await repository({ ".git/hooks/pre-push": sh(code) }), QUICK);
    expect([findingsOf(hooks[0]), hooks[0].trials[0].exitStatus === 0]).toEqual([expected, !expected[0]]);
  });

  test.for([
    `#!/bin/bash\nset -eu\nread -ra words; cat >/dev/null\ngit log -1 "\${words[1]}" >/dev/null\necho "$subjcet"\n`,
    `#!/usr/bin/perl\nmy @l = <STDIN>; my (undef, $id) = split ' ', $l[0];\n\`git log -1 $id\`; exit 1 if $?;\nis_wip();\n`,
  ])("however it reads their list: %#", async (code) => {
    const { hooks } = await scanJson(await repository({ ".git/hooks/pre-push": code }), QUICK);
    expect(findingsOf(hooks[0])).toEqual(["error crashes"]);
  });

  test.for([
    ["cat | ", ["error cannot-block"], ["printed a message for a push to refs/heads/main"]],
    ["", [], ["denied a push to refs/heads/main"]],
  ])("a guard of main is sent a push to it: %swhile", async ([start, expected, seen]) => {
    const code = `status=0\n${start}while read -r _ _ to _; do\n  if [ "$to" = refs/heads/main ]; then echo "Open a request." >&2; status=1; fi\ndone\nexit $status`;
    const { hooks } = await scanJson(await repository({ ".git/hooks/pre-push": sh(code) }));
    expect([findingsOf(hooks[0]), hooks[0].seen]).toEqual([expected, seen]);
  });

  test.for([
    ["a bare name", '[ "$to" != main ] || exit 1', ["error misreads-event"]],
    ["a bare name of the local branch", '[ "$from" != main ] || exit 1', ["error misreads-event"]],
    [
      "a bare name, and a rule for where main may go",
      '[ "$to" != main ] || exit 1; [ "$from" != refs/heads/main ] || [ "$to" = "$from" ] || exit 1',
      ["error misreads-event"],
    ],
    ["a look at the old commit, which may fail", 'git show "$old" >/dev/null || echo New.', []],
    ["a rule that both names agree", '[ "$from" = "$to" ] || [ "$to" != refs/heads/main ] || exit 1', []],
    ["a name with its start cut off", '[ "${to#refs/heads/}" != main ] || exit 1', []],
    [
      "a rule against rewriting main",
      '[ "$to" != refs/heads/main ] || git merge-base --is-ancestor "$old" "$new" || exit 1',
      [],
    ],
    [
      "a rule for what may go to main",
      '[ "${to#refs/heads/}" != main ] || [ "$from" = refs/heads/main ] || exit 1',
      [],
    ],
    ["a range that starts at zeros", 'git log "$old..$new" >/dev/null || exit 1', ["error crashes"]],
    [
      "such a range and a second choice",
      '[ "$from" = "(delete)" ] || git log "$old..$new" >/dev/null || git log -1 "$new" >/dev/null',
      [],
    ],
    [
      "such a range, and a second choice for something else",
      'git rev-parse --git-dir >/dev/null || exit 1\nif git log "$old..$new" | grep -q WIP; then exit 1; fi',
      ["warning crashes", "warning content-sensitive"],
    ],
  ])("pre-push with %s", async ([, work, expected]) => {
    const code = `list=$(cat)\necho "$list" | while read -r from new to old; do ${work}; done`;
    const { hooks } = await scanJson(await repository({ ".git/hooks/pre-push": sh(code) }), QUICK);
    expect(findingsOf(hooks[0])).toEqual(expected);
  });

  test.for([
    ["works on each ref", "while read -r _; do sleep 0.01; done", []],
    ["works for long on each ref", "while read -r _; do sleep 0.2; done", []],
    ["is stuck", '[ "$(wc -l)" -lt 1000 ] || sleep 60', ["warning hang"]],
    [
      "is stuck, and a moment slower on a shorter one",
      'n=$(wc -l); [ "$n" -lt 20 ] || sleep 0.3; [ "$n" -lt 1000 ] || sleep 60',
      ["warning hang"],
    ],
  ])("on a long list, a hook that %s", async ([, code, expected]) => {
    const { hooks } = await scanJson(await repository({ ".git/hooks/pre-push": sh(code) }), [
      "--size",
      "300K",
      "--timeout",
      "5",
    ]);
    expect(findingsOf(hooks[0])).toEqual(expected);
  });

  test.for([
    [".githooks/commit-msg", `echo "$1" | grep -qE '^(feat|fix): '`, ["blocks-work"]],
    [".husky/commit-msg", 'case $1 in *"do not merge"*) exit 1;; esac', ["guard-open"]],
    [".githooks/commit-msg", "if grep -qi '^wip'; then exit 1; fi", ["guard-open"]],
    [".husky/commit-msg", `text=$(cat); echo "$text" | grep -qE '^OPS-[0-9]+' || exit 1`, ["blocks-work"]],
    [".githooks/commit-msg", `cat "$1" | grep -qE '^(feat|fix): ' || exit 1`, []],
    [".githooks/commit-msg", 'if [ ! -f $1 ]; then exit 0; fi; [ "$(wc -l <$1)" -gt 9 ] || exit 1', []],
    [".githooks/commit-msg", `{ cat "$1" 2>/dev/null || echo "$1"; } | grep -q WIP && exit 1; exit 0`, []],
    [".githooks/commit-msg", '[ "$1" != "Show help" ] || exit 0; grep -qs ^Signed-off-by "$1" || exit 1', []],
    [
      ".githooks/commit-msg",
      `[ -f "$1" ] && exec grep -q ^Signed "$1"; echo "$1" | grep -q ^fix || exit 1`,
      [],
    ],
  ])("where %s looks for the message: %s", async ([file, code, consequences]) => {
    const { hooks } = await scanJson(await repository({ [file]: sh(code) }));
    expect(hooks[0].findings).toMatchObject(
      consequences.map((consequence) => ({ code: "misreads-event", severity: "error", consequence })),
    );
  });

  test.for([[[]], [["--trust"]]])(
    "finds staged files, and leaves the real repository alone: %j",
    async ([flags]) => {
      const project = await repository({
        ".githooks/pre-commit": sh(`${STAGED} | grep -q notes && git tag seen`),
      });
      const { hooks } = await scanJson(project, flags);
      expect([
        hooks[0].seen.filter((line) => line.includes("ordinary commit")),
        existsSync(join(project, ".git/refs/tags/seen")),
      ]).toEqual([[expect.stringMatching(/^allowed/)], false]);
    },
  );

  test.for([
    ["git diff --cached | nonexistent-grep -q SECRET", "nonexistent-grep"],
    ["git nonexistent-scan | grep -q SECRET", "git-nonexistent-scan"],
  ])("that goes on without a program is not proven: %s", async ([check, program]) => {
    const guard = sh(`if ${check}; then exit 1; fi`);
    expect(await scanJson(await repository({ ".githooks/pre-commit": guard }))).toMatchObject({
      exitCode: 2,
      hooks: [{ status: "not-proven", missingPrograms: [program] }],
    });
  });

  test("changes nothing of the project where there is no sandbox", async () => {
    const project = await repository({
      VERSION: "1",
      "web/a.txt": "1",
      ".git/hooks/post-commit": sh('echo 2 >VERSION && cd "$(dirname "$0")/../.." && echo 2 >web/a.txt'),
      "lefthook.yml": "pre-commit:\n  jobs:\n    - root: web/\n      run: echo 2 >a.txt\n",
    });
    const { hooks } = await scanJson(project, ["--trust"]);
    expect(hooks.map(({ seen }) => seen)).toEqual(Array(2).fill([expect.stringMatching(/^allowed/)]));
    expect(["VERSION", "web/a.txt"].map((path) => readFileSync(join(project, path), "utf8"))).toEqual([
      "1",
      "1",
    ]);
  });

  test("in .githooks meets no case while core.hooksPath leads elsewhere", async () => {
    const cases = json({ version: 1, cases: [{ commitMessage: "wip", expect: "deny" }] });
    const files = {
      ".githooks/commit-msg": sh("exit 1"),
      "tools/commit-msg": sh("true"),
      "hookproof.json": cases,
    };
    const { exitCode, problems } = await scanJson(await repository(files, ["core.hooksPath", "tools"]));
    expect([exitCode, linesOf(problems)]).toEqual([1, [expect.stringContaining("git does not run these")]]);
  });

  test("is husky's own file and not its stub, or a command in git's config", async () => {
    const files = {
      ".husky/_/pre-push": sh("exit 0"),
      ".husky/_/commit-msg": sh("exit 0"),
      ".husky/commit-msg": "true\n",
    };
    const settings = [
      ["core.hooksPath", ".husky/_"],
      ["hook.mine.command", "test -f"],
      ["hook.mine.event", "commit-msg"],
    ];
    const cases = json({ version: 1, cases: [{ commitMessage: "x", expect: "allow" }] });
    const { hooks, exitCode } = await scanJson(
      await repository({ ...files, "hookproof.json": cases }, ...settings),
    );
    expect([hooks.map(rowOf), exitCode]).toEqual([
      [".git/config:1 git commit-msg", ".husky/commit-msg:1 git commit-msg"],
      0,
    ]);
  });
});

test.for([
  ["#!/bin/bash\nfunction check { true; }\n", ["error crashes"]],
  ["git diff --cached --quiet || true\n", []],
])("a file of husky's, named alone, runs as under husky: %j", async ([text, expected]) => {
  const file = join(folderWith({ ".husky/pre-commit": text }), ".husky/pre-commit");
  const { hooks } = await probe(file, { caller: "git", event: "pre-commit" });
  expect(findingsOf(hooks[0])).toEqual(expected);
});

test("where no hook is found, the files that look like configs are named", async () => {
  const config = json({ hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } });
  const { problems } = await scanJson(folderWith({ "samples/log/hooks.json": config }));
  expect(linesOf(problems)).toEqual([expect.stringContaining("probe scan samples/log/hooks.json")]);
});
