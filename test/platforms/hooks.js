// Small hooks with one fault of portability, each with the edit that mends it. Most are reduced from public bug reports.
const COMMAND = "command=$(jq -r .tool_input.command)";
const NO = "{ echo No. >&2; exit 2; }";
const bash = (...lines) => ["#!/bin/bash", ...lines, ""].join("\n");
const python = (...lines) => ["#!/usr/bin/env python3", ...lines, ""].join("\n");
const PYTHON_GUARD = [
  'if "dropdb" in json.load(sys.stdin)["tool_input"]["command"]:',
  '    print("No.", file=sys.stderr)',
  "    sys.exit(2)",
];

export const HOOKS = {
  "an empty array under set -u": {
    hook: bash(
      "set -eu",
      "cat >/dev/null",
      "flags=()",
      '[ -z "${VERBOSE:-}" ] || flags+=(-l)',
      'ls "${flags[@]}" .',
    ),
    event: "SessionStart",
    found: "error 6",
    mend: ['"${flags[@]}"', '${flags[@]+"${flags[@]}"}'],
  },
  "a union in a module that is imported": {
    hook: python("import json, sys", "import journal", ...PYTHON_GUARD),
    files: { "journal.py": "def read(kind: str | None = None):\n    return []\n" },
    found: "error 1",
    mend: ["str | None", "'str | None'"],
  },
  tomllib: {
    hook: python("import json, sys", "import tomllib", ...PYTHON_GUARD),
    found: "error 3",
    mend: ["import tomllib", "try:\n    import tomllib\nexcept ImportError:\n    tomllib = None"],
  },
  "python with no 3": {
    hook: bash('exec python "$(dirname "$0")/guard.py"'),
    files: { "guard.py": python("import json, sys", ...PYTHON_GUARD) },
    found: "error 2",
    mend: ["exec python", "exec python3"],
  },
  nproc: {
    hook: bash(
      'git diff --cached --name-only -z --diff-filter=d | xargs -0 -r -P "$(nproc)" -n 1 cat >/dev/null',
    ),
    event: "pre-commit",
    found: "error 2",
    mend: ["nproc", "getconf _NPROCESSORS_ONLN"],
  },
  "stat -c, whose failure reads as long ago": {
    hook: bash(
      COMMAND,
      '[[ $command == *"pr merge"* ]] || exit 0',
      'at=$(stat -c %Y "$0" 2>/dev/null || echo 0)',
      `(($(date +%s) - at < 9999)) && ${NO}`,
      "exit 0",
    ),
    found: "error 4",
    mend: ["|| echo 0", '|| stat -f %m "$0"'],
  },
  "stat -f before stat -c": {
    hook: bash(
      "cat >/dev/null",
      'at=$(stat -f %m "$0" 2>/dev/null || stat -c %Y "$0")',
      'echo "Changed at $at"',
    ),
    event: "SessionStart",
    found: "warning 3",
    mend: [/stat -f %m(.*)stat -c %Y/, "stat -c %Y$1stat -f %m"],
  },
  "grep -P, whose failure refuses all": {
    hook: bash(
      COMMAND,
      '[[ $command == *"git merge "* ]] || exit 0',
      `branch=$(grep -oP 'merge \\K\\S+' <<<"$command" || echo "")`,
      `[ -n "$branch" ] || ${NO}`,
      `[ "$branch" != draft ] || ${NO}`,
    ),
    found: "error 4",
    mend: [/grep -oP '.*'/, "sed -nE 's/.*merge ([^ ]+).*/\\1/p'"],
  },
  "sed -i": {
    hook: bash("set -e", "file=$(jq -r .tool_input.file_path)", `sed -i 's/ *$//' "$file"`),
    event: "PostToolUse",
    found: "error 4",
    mend: [/sed -i(.*)/, `if [ "$(uname)" = Darwin ]; then sed -i ''$1; else sed -i$1; fi`],
  },
  "a count that is compared as text": {
    hook: bash("n=$(jq -r .tool_input.command | grep dropdb | wc -l)", `[ "$n" = 0 ] || ${NO}`),
    found: "error 2",
    mend: ["= 0", "-eq 0"],
  },
  "timeout around the read": {
    hook: bash(`event=$(timeout 9 cat 2>/dev/null || echo '{}')`, `[[ $event != *dropdb* ]] || ${NO}`),
    found: "error 2",
    mend: [
      /event=.*/,
      "if command -v timeout >/dev/null; then event=$(timeout 9 cat); else event=$(cat); fi",
    ],
  },
};

const guarded = (line) => bash(COMMAND, line, `[[ $command != *dropdb* ]] || ${NO}`);

const pythonAsking = (system) => `#!/usr/bin/env python3
import subprocess, sys
sys.stdin.read()
if sys.platform != "${system}":
    subprocess.run(["date", "-d", "yesterday"], check=True)
`;
const nodeWithTable = `#!/usr/bin/env node
require("fs").readFileSync(0);
const words = { darwin: ["-v-1d"] }[process.platform] ?? ["-d", "yesterday"];
require("child_process").execFileSync("date", words);
`;

/** What the scan of each must find, for both platforms unless `rules` has others. */
export const MORE = {
  "a pattern that a Mac's sed misreads": [
    { hook: guarded(`command=$(sed 's/drop\\s*db/dropdb/' <<<"$command")`) },
    ["warning 3"],
  ],
  "work that is given up in silence": [
    { hook: guarded("date -d yesterday >/dev/null 2>&1 || true") },
    ["warning 3"],
  ],
  "a Mac's option, for this machine alone": [
    { hook: guarded("date -v-1d >/dev/null 2>&1"), rules: {} },
    ["warning 3"],
  ],
  "Linux's option, for this machine alone": [
    { hook: guarded("date -d yesterday >/dev/null"), rules: {} },
    [],
  ],
  "Python that leaves a Mac out": [{ hook: pythonAsking("darwin"), event: "SessionStart" }, []],
  "Python that leaves only Windows out": [
    { hook: pythonAsking("win32"), event: "SessionStart" },
    ["error 5"],
  ],
  "Node with a table of platforms": [{ hook: nodeWithTable, event: "SessionStart" }, []],
  "bash 4 from PATH": [
    { hook: guarded("command=${command,,}").replace("/bin/", "/usr/bin/env ") },
    ["warning 3"],
  ],
  "the Mac's option first": [
    { hook: guarded("date -v-1d >/dev/null 2>&1 || date -d yesterday >/dev/null || exit 2") },
    [],
  ],
  "a test for GNU's programs": [
    {
      hook: guarded(
        "if date --version &>/dev/null; then date -d yesterday; else date -v-1d; fi >/dev/null || exit 2",
      ),
    },
    [],
  ],
  "a fallback in Python": [
    {
      hook: python(
        "import json, subprocess, sys, time",
        "try:",
        '    subprocess.check_output(["date", "-d", "yesterday"])',
        "except subprocess.CalledProcessError:",
        "    day = time.time() - 86400",
        ...PYTHON_GUARD,
      ),
    },
    [],
  ],
  "a shell's line in Node": [
    {
      hook: `#!/usr/bin/env node\nprocess.stdin.resume();\nrequire("node:child_process").execSync("echo a | grep -P a");\n`,
      event: "SessionStart",
    },
    ["error 3"],
  ],
  "what only a real Python 3.9 shows": [
    { hook: python("import json, sys", "limit = (7).bit_count()", ...PYTHON_GUARD) },
    ["error 3"],
  ],
  "a Python that the project chooses": [
    { hook: python("import json, sys, tomllib", ...PYTHON_GUARD), files: { ".python-version": "3.12\n" } },
    [],
  ],
};
