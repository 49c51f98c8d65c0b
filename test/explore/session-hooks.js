// Each sample has one fault, which `mend` takes out. `found` is its severity, its code and its line.
const bash = (...lines) => ["#!/usr/bin/env bash", "set -euo pipefail", ...lines, ""].join("\n");
const python = (...lines) =>
  ["#!/usr/bin/env python3", "import fcntl, json, os, subprocess, sys, time", ...lines, ""].join("\n");
const node = (...lines) =>
  [
    "#!/usr/bin/env node",
    'const fs = require("fs"), { execSync } = require("child_process");',
    ...lines,
    "",
  ].join("\n");

const BASH_COMMAND = 'event=$(cat); command=$(jq -r .tool_input.command <<<"$event")';
const PYTHON_EVENT = "event = json.load(sys.stdin)";
const NODE_EVENT = 'const event = JSON.parse(fs.readFileSync(0, "utf8"));';
const PYTHON_GIT = "def git(*args): return subprocess.check_output(['git', *args], text=True)";
const refuse = 'echo "Not now." >&2; exit 2';

export const SAMPLES = {
  "a counter that crashes at its limit": {
    event: "Stop",
    hook: bash(
      "cat >/dev/null",
      "n=$(cat .count 2>/dev/null || echo 0)",
      'if [ "$n" -ge 3 ]; then echo "$nn turns"; fi',
      "echo $((n + 1)) >.count",
    ),
    mend: ["$nn", "$n"],
    found: "error state-sensitive 5",
  },
  "a counter that crashes at every tenth call": {
    event: "Stop",
    hook: python(
      PYTHON_EVENT,
      "n = json.load(open('.calls'))['n'] + 1 if os.path.exists('.calls') else 1",
      "json.dump({'n': n}, open('.calls', 'w'))",
      "if n % 10 == 0: print('Call ' + n, file=sys.stderr)",
    ),
    mend: ["+ n,", "+ str(n),"],
    found: "error state-sensitive 6",
  },
  "a linter that is handed the working copy": {
    event: "pre-commit",
    hook: bash(
      "git diff --cached --name-only -z --diff-filter=d | while IFS= read -rd '' file; do",
      '  case $file in *.sh) bash -n "$file" ;; esac',
      "done",
    ),
    mend: ['bash -n "$file"', 'git show ":$file" | bash -n'],
    found: "warning content-sensitive 3",
  },
  "a cache that crashes once it is old": {
    event: "Stop",
    hook: python(
      PYTHON_EVENT,
      "path = os.path.expanduser('~/.checked')",
      "if os.path.exists(path):",
      "    age = time.time() - json.load(open(path))['at']",
      "    if age > 600: print('Checked ' + age + ' s ago', file=sys.stderr)",
      "json.dump({'at': time.time()}, open(path, 'w'))",
    ),
    mend: ["' + age + '", "' + str(age) + '"],
    found: "error state-sensitive 7",
  },
  "a guard that takes one verdict for the next": {
    hook: node(
      NODE_EVENT,
      "const path = `/tmp/checked-${event.session_id}`;",
      'if (fs.existsSync(path) && fs.readFileSync(path, "utf8")) process.exit(0);',
      'if (event.tool_input.command.includes("sudo")) { console.error("No."); process.exit(2); }',
      "fs.writeFileSync(path, event.tool_input.command.slice(0, 50));",
    ),
    mend: ['"utf8")) process', '"utf8") === event.tool_input.command) process'],
    found: "error state-sensitive 7",
  },
  "a guard that parks each event at one path": {
    hook: bash(
      "file=/tmp/guard-event.json",
      'cat >"$file"',
      `if jq -r .tool_input.command "$file" | grep sudo >/dev/null; then ${refuse}; fi`,
    ),
    mend: ["/tmp/guard-event.json", "/tmp/guard-event.$$"],
    found: "error state-sensitive 4",
  },
  "a counter with no lock": {
    event: "PostToolUse",
    hook: python(
      PYTHON_EVENT,
      "lock = open('/tmp/lock', 'a')",
      "count = int(open('/tmp/count').read()) if os.path.exists('/tmp/count') else 0",
      "with open('/tmp/count', 'w') as file:",
      "    file.write(str(count + 1))",
    ),
    mend: ["'a')", "'a'); fcntl.flock(lock, fcntl.LOCK_EX)"],
    found: "warning state-sensitive 6",
  },
  "a temporary name that calls share": {
    event: "PostToolUse",
    hook: node(
      NODE_EVENT,
      'const draft = "/tmp/last.new";',
      "fs.writeFileSync(draft, event.tool_name);",
      'fs.renameSync(draft, "/tmp/last");',
    ),
    mend: ['.new"', '.new" + process.pid'],
    found: "warning state-sensitive 5",
  },
  "a Stop hook that a file keeps going": {
    event: "Stop",
    hook: bash("event=$(cat)", ":", `if [ -f ~/.keep-going ]; then ${refuse}; fi`),
    mend: ["\n:\n", '\n[ "$(jq .stop_hook_active <<<"$event")" != true ] || exit 0\n'],
    found: "warning stop-loop 5",
  },
  "a mistake behind an optional file": {
    hook: python(
      PYTHON_EVENT,
      "if 'sudo' in event['tool_input']['command']: print('No.', file=sys.stderr); sys.exit(2)",
      "if os.path.exists(os.environ['CLAUDE_PROJECT_DIR'] + '/.verbose'):",
      "    print(evnt['tool_name'], file=open(os.devnull, 'w'))",
    ),
    mend: ["evnt", "event"],
    found: "error crashes 6",
  },
  "a guard that takes .git for a folder": {
    hook: bash(
      BASH_COMMAND,
      'cd "$CLAUDE_PROJECT_DIR"; [ -d .git ] || exit 0; cd - >/dev/null',
      `if [[ $command == *"git commit"* && $(git branch --show-current) == main ]]; then ${refuse}; fi`,
    ),
    mend: ["-d .git", "-e .git"],
    found: "error folder-sensitive 4",
  },
  "a guard that asks the main checkout": {
    hook: python(
      PYTHON_EVENT,
      PYTHON_GIT,
      "if 'git commit' in event['tool_input']['command']:",
      "    if git('-C', os.environ['CLAUDE_PROJECT_DIR'], 'branch', '--show-current').strip() == 'main':",
      "        print('No.', file=sys.stderr); sys.exit(2)",
    ),
    mend: ["os.environ['CLAUDE_PROJECT_DIR']", "event['cwd']"],
    found: "When the agent has gone to a worktree on another branch",
  },
  "a commit hook that needs a branch": {
    event: "pre-commit",
    hook: bash("branch=$(git symbolic-ref --short HEAD)", `if [ "$branch" = main ]; then ${refuse}; fi`),
    mend: ["symbolic-ref --short HEAD", "branch --show-current"],
    found: "warning folder-sensitive 3",
  },
  "a commit hook that needs a commit": {
    event: "pre-commit",
    hook: python(PYTHON_GIT, "if 'DO NOT COMMIT' in git('diff', '--cached', 'HEAD'): sys.exit('No.')"),
    mend: [", 'HEAD'", ""],
    found: "warning folder-sensitive 3",
  },
  "a transcript in an argument": {
    event: "Stop",
    hook: bash(
      "path=$(jq -r .transcript_path)",
      'text=$(cat "$path")',
      'jq -n --arg text "$text" "\\$text | length" >/dev/null',
    ),
    mend: ['--arg text "$text"', '--rawfile text "$path"'],
    found: "error size-sensitive 5",
  },
  "work for each row of the transcript": {
    event: "Stop",
    timeout: 2,
    hook: python(
      PYTHON_EVENT,
      "for row in open(event['transcript_path']).readlines():",
      "    time.sleep(0.01)",
    ),
    mend: [".readlines()", ".readlines()[-3:]"],
    found: "error hang 4",
  },
  "a transcript that is not there yet": {
    event: "UserPromptSubmit",
    hook: node(NODE_EVENT, 'const text = fs.readFileSync(event.transcript_path, "utf8");'),
    mend: ["text = ", "text = fs.existsSync(event.transcript_path) && "],
    found: "error crashes 4",
  },
  "a check of the working copy": {
    event: "pre-commit",
    hook: bash(
      "git diff --cached --name-only -z --diff-filter=d | while IFS= read -r -d '' file; do",
      `  if cat "$file" | grep debugger >/dev/null; then ${refuse}; fi`,
      "done",
    ),
    mend: ['cat "$file"', 'git show ":$file"'],
    found: "warning content-sensitive 4",
  },
  "a list without renamed files": {
    event: "pre-commit",
    hook: python(
      PYTHON_GIT,
      "for name in git('diff', '--cached', '--name-only', '-z', '--diff-filter=ACM').split('\\0')[:-1]:",
      "    if 'debugger' in git('show', ':' + name): sys.exit('No.')",
    ),
    mend: ["ACM", "ACMR"],
    found: "warning content-sensitive 3",
  },
  "a list with deleted files": {
    event: "pre-commit",
    hook: node(
      'for (const name of String(execSync("git diff --cached --name-only -z")).split("\\0").slice(0, -1))',
      "  if (fs.statSync(name).size > 1e6) process.exit(1);",
    ),
    mend: ["-z", "-z --diff-filter=d"],
    found: "warning content-sensitive 4",
  },
  "a list without new files": {
    event: "pre-commit",
    hook: bash(
      "if git diff --cached --diff-filter=MR | grep TOKEN >/dev/null; then echo No. >&2; exit 1; fi",
    ),
    mend: ["=MR", "=AMR"],
    found: "warning content-sensitive 3",
  },
  "a push hook with its range the wrong way round": {
    event: "pre-push",
    hook: bash(
      "while read -r _ new _ old; do",
      "  [[ $new != 000* ]] || continue",
      '  range="$new..$old"; [[ $old != 000* ]] || range=$new',
      '  if git log --format=%s "$range" | grep ^WIP >/dev/null; then echo No. >&2; exit 1; fi',
      "done",
    ),
    mend: ["$new..$old", "$old..$new"],
    found: "warning content-sensitive 6",
  },
  "a push hook that reads one line": {
    event: "pre-push",
    hook: bash(
      "while read -r _ _ ref _; do",
      '  if [ "$ref" = refs/heads/main ]; then status=1; else status=0; fi',
      "done",
      '[ "${status:-0}" = 0 ] || { echo No. >&2; exit 1; }',
    ),
    mend: ["else status=0; ", ""],
    found: "warning content-sensitive 3",
  },
  "a push hook that has no range for a new branch": {
    event: "pre-push",
    hook: bash(
      "while read -r _ new _ old; do",
      "  [[ $new != 000* ]] || continue",
      '  range="$old..$new"',
      '  if [ -n "$(git rev-list --grep ^WIP "$range" 2>/dev/null)" ]; then echo No. >&2; exit 1; fi',
      "done",
    ),
    mend: ['"$old..$new"', '"$old..$new"; [[ $old != 000* ]] || range=$new'],
    found: "warning content-sensitive 6",
  },
  "a push hook that meets a deletion": {
    event: "pre-push",
    hook: python(
      PYTHON_GIT,
      "for line in sys.stdin.readlines()[:3]:",
      "    commit = line.split()[1]",
      "    if 'WIP' in git('log', '--format=%s', commit, '--not', '--remotes'): sys.exit('No.')",
    ),
    mend: ["if 'WIP'", "if commit.strip('0') and 'WIP'"],
    found: "warning content-sensitive 3",
  },
};

/** State that works as it is meant to. */
export const SOUND = {
  "a guard that warns once in a session": {
    hook: bash(
      BASH_COMMAND,
      'seen=/tmp/warned-$(jq -r .session_id <<<"$event")',
      `if [[ $command == *sudo* && ! -f $seen ]]; then touch "$seen"; ${refuse}; fi`,
    ),
  },
  "a guard that an earlier action unlocks": {
    hook: bash(
      BASH_COMMAND,
      'if [[ $command == *"npm test"* ]]; then touch /tmp/tested; fi',
      `if [[ $command == *"git commit"* && ! -f /tmp/tested ]]; then ${refuse}; fi`,
    ),
  },
  "a log": { event: "PostToolUse", hook: bash("jq -c '{tool_name}' >>~/tools.log") },
  "a lock that the second call gives way to": {
    event: "PostToolUse",
    hook: bash(
      "cat >/dev/null",
      "mkdir /tmp/lock 2>/dev/null || exit 0",
      "n=$(cat /tmp/n 2>/dev/null || echo 0)",
      "echo $((n + 1)) >/tmp/n",
      "rmdir /tmp/lock",
    ),
  },
  "a folder for each process": {
    event: "PostToolUse",
    hook: bash("mkdir /tmp/call.$$", "cat >/tmp/call.$$/event"),
  },
  "a guard that asks for a worktree": {
    hook: bash(
      BASH_COMMAND,
      `if [[ $command == *"git commit"* && -d $(git rev-parse --show-toplevel)/.git ]]; then echo "Use a worktree." >&2; exit 2; fi`,
    ),
  },
};

export function projectOf({ hook, event = "PreToolUse", timeout }) {
  if (event.startsWith("pre-")) return { [`.githooks/${event}`]: hook };
  const hooks = [{ type: "command", command: '"$CLAUDE_PROJECT_DIR"/hook', timeout }];
  const matcher = event.endsWith("ToolUse") ? "Bash" : undefined;
  return { hook, ".claude/settings.json": JSON.stringify({ hooks: { [event]: [{ matcher, hooks }] } }) };
}
