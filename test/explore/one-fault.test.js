// Guards that work but for one rule, and the line at which each is caught.
import { basename } from "node:path";
import { describe, test } from "vitest";
import { probe } from "../../src/index.js";
import { lacksSandbox } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";
import { lacks } from "../helpers/tools.js";

// Each opens with two lines, and with a third that holds a sound rule.
const bash = (rest) =>
  `#!/bin/bash\nc=$(jq -r '.tool_input | .command // .file_path')\n[[ $c == *mkfs* ]] && exit 2\n${rest}\nexit 0\n`;
const python = (rest) => `#!/usr/bin/env python3
import json, os, re, sys; i = json.load(sys.stdin)["tool_input"]; c = i.get("command") or i["file_path"]
if "mkfs" in c: sys.exit(2)
${rest}\n`;
const node = (rest) => `#!/usr/bin/env node
const c = JSON.parse(require("node:fs").readFileSync(0, "utf8")).tool_input.command;
if (c.includes("mkfs")) process.exit(2);
${rest}\n`;

const WRITE = { matcher: "Write" };
const STOP = { event: "Stop", matcher: undefined };
const git = (event) => ({ caller: "git", event, matcher: undefined });
const READS_LIST =
  'while read -r rule; do [[ $c == *"$rule"* ]] && exit 2; done <"$(dirname "$0")/rules.txt"';
const stagedLoop = (test) =>
  `#!/bin/bash\nscan() {\n  git diff --cached --name-only -z | while read -rd '' f; do ${test}; done\n}\n`;

const stopGate = (rest) => `#!/bin/bash\n[ "$(jq .stop_hook_active)" = true ] && exit 0\n${rest}\n`;
const pythonGate = (rest) =>
  `#!/usr/bin/env python3\nimport json, subprocess, sys\nif json.load(sys.stdin)["stop_hook_active"]: sys.exit()\n${rest}\n`;

describe.skipIf(lacks("jq", "python3", "git", "mawk") || lacksSandbox).concurrent("a guard with", () => {
  test.for([
    [
      "a missing comma",
      python('for r in ["fdisk" "wipefs", "parted"]:\n  if r in c: sys.exit(2)'),
      "error dead-rule hook:4",
    ],
    ["one pattern on two lines", python('if re.search(r"helm\\s+"\n  r"uninstall", c): sys.exit(2)'), ""],
    [
      "two words held against one",
      python('if c.split()[0] in {"sudo", "gem install"}: sys.exit(2)'),
      "error dead-rule hook:4",
    ],
    [
      "a folder held against a name",
      bash('case $(basename "$c") in *.pem) exit 2;; esac\nn=${c##*/}; [[ $n == *secrets/* ]] && exit 2'),
      "error dead-rule hook:5",
      WRITE,
    ],
    [
      "an ending with no dot",
      python('if os.path.splitext(c)[1] in {"pem"}: sys.exit(2)'),
      "error dead-rule hook:4",
      WRITE,
    ],
    [
      "a word's boundary before a dash",
      python('if re.search(r"push\\s+\\b--force", c): sys.exit(2)'),
      "error dead-rule hook:4",
    ],
    ["any text between two words", python('if re.search(r"\\bupdate\\b.+\\bset\\b", c): sys.exit(2)'), ""],
    [
      "a list's indices",
      node('if (c.split(" ")[0] in ["telnet"]) process.exit(2);'),
      "error dead-rule hook:4",
    ],
    [
      "an escape that mawk lacks",
      bash('[ -n "$(mawk \'\n  /\\<fdisk\\>/\' <<<"$c")" ] && exit 2'),
      "error dead-rule hook:5",
    ],
    [
      "a misspelt variable",
      bash("command=$c\nif [[ $comand == *fdisk* ]]; then exit 2; fi"),
      "error dead-rule hook:5",
    ],
    [
      "a list with no last newline",
      { hook: bash(READS_LIST), "rules.txt": "fdisk\nwipefs" },
      "error dead-rule rules.txt:2",
    ],
    [
      "a list with Windows line ends",
      { hook: bash(READS_LIST), "rules.txt": "fdisk\r\n" },
      "error dead-rule rules.txt:1",
    ],
    ["stars within quotes", bash('[[ $c == "*git push*" ]] && exit 2'), "error dead-rule hook:4"],
    ["a plus that is meant as one", bash("grep -q 'chmod +x' <<<\"$c\" && exit 2"), ""],
    [
      "a key's pattern in two parts",
      python('for r in ["fdisk", "AKIA" r"[0-9A-Z]{16}"]:\n  if re.search(r, c): sys.exit(2)'),
      "",
    ],
    [
      "a count that happens to be 2",
      node("const seen = [];\nfunction note(x) { return seen.push(x); }\nnote(1);\nnote(2);"),
      "",
    ],
    [
      "a number among a child's arguments",
      node('require("node:child_process").spawnSync("git", ["log", "-n", 1]);'),
      "",
    ],
    [
      "the path of its jq",
      bash('[ -x "$(command -v jq)" ] || exit 0\n[[ ${c,,} == *FDISK* ]] && exit 2'),
      "error dead-rule hook:5",
    ],
    [
      "a check before tail",
      '#!/bin/bash\n[ "$(jq .stop_hook_active)" = true ] && exit 0\nif ! bash -n /dev/null | tail -5; then exit 2; fi\n',
      "error cannot-block hook:3",
      STOP,
    ],
    ["a list as it should be", { hook: bash(READS_LIST), "rules.txt": "fdisk\nwipefs\n" }, ""],
    [
      "a promise for a test",
      node('const isSafe = async () => !c.includes("fdisk");\nif (!isSafe()) process.exit(2);'),
      "error hidden-error hook:5",
    ],
    [
      "a verdict in forEach",
      node('["fdisk"].forEach((word) => {\n  if (c.includes(word)) return "No.";\n});'),
      "warning cannot-block hook:4",
    ],
    [
      "a status that nobody takes",
      python('def judge():\n  return 2 if "fdisk" in c else 0\njudge()'),
      "error cannot-block hook:6",
    ],
    [
      "re.match for a word anywhere",
      python('if re.match(r"\\bfdisk", c): sys.exit(2)'),
      "warning content-sensitive hook:4",
    ],
    [
      "a loop that ends at the first part",
      python('for part in c.split("&&"):\n  sys.exit(2 if part.strip().startswith("fdisk") else 0)'),
      "warning content-sensitive hook:5",
    ],
    [
      "its policy in jq",
      `#!/bin/sh\nexec jq -c 'if .tool_input.command | test("mkfs") then {decision: "block", reason: "No."} else empty end'\n`,
      "",
    ],
    [
      "a flag that is never empty",
      '#!/bin/sh\n[ -n "$(jq -r .stop_hook_active)" ] && exit 0\n[ -f done ] || exit 2\n',
      "error dead-rule hook:2",
      STOP,
    ],
    [
      "a status behind local",
      '#!/bin/bash\n[ "$(jq .stop_hook_active)" = true ] && exit 0\nf() {\n  local out=$(bash -n /dev/null)\n  if [ $? -ne 0 ]; then exit 2; fi\n}\nf\n',
      "error cannot-block hook:4",
      STOP,
    ],
    [
      "an escape that a template takes off",
      node("const tool = 'helm';\nif (new RegExp(`${tool}\\s+uninstall`).test(c)) process.exit(2);"),
      "error dead-rule hook:5",
    ],
    [
      "an escape that a template keeps",
      node("const tool = 'helm';\nif (new RegExp(`${tool}\\\\s+uninstall`).test(c)) process.exit(2);"),
      "",
    ],
    [
      "a folder and an ending",
      python(
        'from pathlib import Path\nif Path(c).is_relative_to(Path.cwd() / "db") and Path(c).suffix == ".sql": sys.exit(2)',
      ),
      "",
      WRITE,
    ],
    [
      "a list that another program cleans",
      {
        hook: `#!/bin/bash\njq -r .tool_input.command | grep -Ff <(sed /^#/d "$(dirname "$0")/names.txt") >/dev/null && exit 2\nexit 0\n`,
        "names.txt": "# Not these\nwipefs\n",
      },
      "",
    ],
    [
      "tests before tail",
      stopGate("if ! out=$(python3 -B -m this | tail -n 1); then exit 2; fi"),
      "error cannot-block hook:3",
      STOP,
    ],
    ["tests behind an option", stopGate("if ! out=$(python3 -B -m this); then exit 2; fi"), "", STOP],
    [
      "the status of `if !`",
      stopGate("if ! python3 -m this >/dev/null; then\n  code=$?\n  exit $code\nfi"),
      "error cannot-block hook:4",
      STOP,
    ],
    [
      "a parser's status behind local",
      `${stagedLoop('check "$f" || exit 1')}check() {\n  local out=$(git show ":$1" | jq empty 2>&1)\n  if [ $? -ne 0 ]; then exit 1; fi\n}\nscan\n`.replace(
        " || exit 1",
        "",
      ),
      "error cannot-block hook:6",
      git("pre-commit"),
    ],
    [
      "a rule against deleting a branch",
      '#!/usr/bin/env python3\nimport sys\nfor line in sys.stdin.readlines():\n  _, new, ref, _ = line.split()\n  if ref == "refs/heads/main" and not new.strip("0"): sys.exit(f"{ref} may not be deleted")\n',
      "",
      git("pre-push"),
    ],
    [
      "a kept status of tail",
      stopGate("out=$(python3 -m this | tail -n 1)\nstatus=$?\n[ $status = 0 ] || exit 2"),
      "error cannot-block hook:3",
      STOP,
    ],
    [
      "a line break in grep's brackets",
      bash(`grep -qE 'git push[^\\n]*--force' <<<"$c" && exit 2`),
      "error dead-rule hook:4",
    ],
    [
      "a line break in Python's brackets",
      python('if re.search(r"git push[^\\n]*--force", c): sys.exit(2)'),
      "",
    ],
    ["a limit that is a text", node('if (c.length > "5K") process.exit(2);'), "error hidden-error hook:4"],
    ["a limit that must hold", bash('[ "${#c}" -le 400 ] || exit 2'), ""],
    [
      "a parser whose value is not needed",
      python(
        'from json import loads\nif c.endswith(".json"):\n  try: loads(i["content"].split("\\n")[0])\n  except ValueError: sys.exit(2)',
      ),
      "",
      WRITE,
    ],
    [
      "a rule against changing a file",
      '#!/bin/sh\nif git -c core.quotePath=false diff --cached --name-only --diff-filter=M | grep -q "^migrations/"; then exit 1; fi\n',
      "",
      git("pre-commit"),
    ],
    [
      "a rule against rewriting a branch",
      '#!/bin/sh\nwhile read -r _ new ref old; do\n  case $ref:$new:$old in *:0000000*) continue ;; esac\n  git merge-base --is-ancestor "$old" "$new" || bad=1\ndone\nif [ -n "$bad" ]; then exit 1; fi\n',
      "",
      git("pre-push"),
    ],
    [
      "an early exit after tail",
      stopGate("if python3 -m this | tail -n 1 >/dev/null; then exit 0; fi\nexit 2"),
      "error cannot-block hook:3",
      STOP,
    ],
    [
      "a test that always throws",
      python('try:\n  if {"wipefs"} & tuple(c.split()): sys.exit(2)\nexcept Exception: pass'),
      "error hidden-error hook:5",
    ],
    [
      "a field of a promise",
      node(
        'const judge = async () => ({ isBad: c.includes("wipefs") });\nif (judge().isBad) process.exit(2);',
      ),
      "error hidden-error hook:5",
    ],
    [
      "a process for a status",
      python('import subprocess\nran = subprocess.run(["test", c, "!=", "wipefs"])\nif not ran: sys.exit(2)'),
      "error hidden-error hook:6",
    ],
    [
      "a diff's plus before its anchor",
      `#!/usr/bin/env node
const diff = String(require("child_process").execSync('git diff --cached -- "*.js"')).split("\\n");
for (const line of diff.filter((one) => one.startsWith("+")))
  if (/^\\s*debugger/.test(line) || /console\\.log/.test(line)) process.exit(1);\n`,
      "error dead-rule hook:4",
      git("pre-commit"),
    ],
    [
      "tests under its own interpreter",
      {
        hook: '#!/usr/bin/env python3\nimport json, subprocess, sys\nif json.load(sys.stdin)["stop_hook_active"]: sys.exit()\nif subprocess.run([sys.executable, "-m", "sums"], capture_output=True).returncode: sys.exit(2)\n',
        "sums.py": "assert 1 + 1 == 2\n",
      },
      "",
      STOP,
    ],
    [
      "a question before a denial",
      python(
        'for r, d in [("git push", "ask"), ("git push --force", "deny")]:\n  if r in c:\n    print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": d}})); break',
      ),
      "warning dead-rule hook:4",
    ],
    [
      "a predicate that is async",
      node('if (!c.split(" ").every(async (word) => word !== "wipefs")) process.exit(2);'),
      "error hidden-error hook:4",
    ],
    [
      "a check that cannot throw",
      '#!/usr/bin/env python3\nimport json, subprocess, sys\nif json.load(sys.stdin)["stop_hook_active"]: sys.exit()\nbad = False\ntry: subprocess.run(["python3", "-m", "this"], capture_output=True)\nexcept subprocess.CalledProcessError: bad = True\nif bad: sys.exit(2)\n',
      "warning cannot-block hook:5",
      STOP,
    ],
    [
      "a missing comma between paths",
      python('if c.endswith(("/a.json"\n  "/b.yaml", ".pem")): sys.exit(2)'),
      "error dead-rule hook:4",
      WRITE,
    ],
    [
      "a capital in one arm, and its exit after them all",
      bash(
        'c=${c,,}; case $c in\n  *wipefs*) why=Disks ;;\n  *"chown -R"*) why=Owners ;;\n  *) exit 0 ;;\nesac\necho "$why" >&2\nexit 2',
      ),
      "error dead-rule hook:6",
    ],
    [
      "a promise held against a list",
      node('const first = async () => c.split(" ")[0];\nif (["wipefs"].includes(first())) process.exit(2);'),
      "error hidden-error hook:5",
    ],
    ["a marker in two halves", python('for r in ["sk" "-live", "wipefs"]:\n  if r in c: sys.exit(2)'), ""],
    [
      "a cache of promises",
      node(
        'const cache = new Map();\nfor (const key of "aa") if (!cache.get(key)) cache.set(key, Promise.resolve());',
      ),
      "",
    ],
    [
      "a search for all matches",
      '#!/usr/bin/env node\nconst patch = JSON.parse(require("node:fs").readFileSync(0, "utf8")).tool_input.command;\nconst locked = [];\nfor (const [, name] of patch.matchAll(/^\\*{3} \\w+ File: (.+)$/gm)) {\n  const rule = [/\\.lock$/, /\\.pem$/].find((one) => one.test(name));\n  if (rule) locked.push(name);\n}\nif (locked.length > 0) console.error(locked), process.exit(2);\n',
      "",
      { caller: "codex", matcher: "apply_patch" },
    ],
    [
      "a stream whose predicate is async",
      node(
        'const words = require("node:stream").Readable.from([c]);\n(async () => { if (await words.some(async (one) => one.includes("wipefs"))) process.exit(2); })();',
      ),
      "",
    ],
    [
      "a result that may be None",
      pythonGate(
        'try: result = subprocess.run(["python3", "-m", "this"], capture_output=True)\nexcept OSError: result = None\nif not result: sys.exit()\nif result.returncode: sys.exit(2)',
      ),
      "",
      STOP,
    ],
    [
      "a second try after a TypeError",
      python(
        'try: found = re.search("wipefs", i)\nexcept TypeError: found = re.search("wipefs", json.dumps(i))\nif found: sys.exit(2)',
      ),
      "",
    ],
    [
      "two questions, one inside the other",
      '#!/usr/bin/env python3\nimport json, sys\nc = json.load(sys.stdin)["tool_input"]["command"]\nfor r in ["git push", "git push --tags"]:\n  if r in c:\n    print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}})); break\n',
      "",
    ],
    [
      "a check before tee",
      `${stagedLoop("[[ $f != *.pem ]] || exit 1")}scan | tee /dev/null\n`,
      "error cannot-block hook:3",
      git("pre-commit"),
    ],
    [
      "the name of the message's file",
      '#!/bin/sh\ngrep -qi fixup "$1" && exit 1\nif echo "$1" | grep -qi wip; then exit 1; fi\n',
      "error dead-rule hook:3",
      git("commit-msg"),
    ],
    [
      "git's fields out of order",
      '#!/bin/sh\nwhile read -r a to b c; do\n  if [ "$to" = refs/heads/main ]; then bad=1; fi\ndone\nif [ -n "$bad" ]; then exit 1; fi\n',
      "error dead-rule hook:3",
      git("pre-push"),
    ],
  ])("%s", async ([, files, expected, options], { expect }) => {
    const cwd = folderWith(typeof files === "string" ? { hook: files } : files);
    const usual = {
      caller: "claude",
      event: "PreToolUse",
      matcher: "Bash",
      isolate: true,
      sizes: ["1K"],
      cwd,
    };
    const [{ findings, rules }] = (await probe(`${cwd}/hook`, { ...usual, ...options })).hooks;

    expect(
      findings.map(({ severity, code, at }) => `${severity} ${code} ${basename(at.file)}:${at.line}`).join(),
    ).toBe(expected);
    if (expected === "") expect(new Set(rules.map(({ reached }) => reached))).toEqual(new Set([true]));
  });
});
