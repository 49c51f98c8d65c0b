// Commit hooks and Stop gates pass only once a refusal of their own is seen, and are not blamed for what is made up.
import { describe, test } from "vitest";
import { json, lacksSandbox, scanJson } from "../discover/support.js";
import { folderWith } from "../helpers/files.js";
import { lacks } from "../helpers/tools.js";

const HOOK = '"$CLAUDE_PROJECT_DIR"/hook';
const configWith = (event, ...matchers) => ({
  ".claude/settings.json": json({
    hooks: { [event]: matchers.map((matcher) => ({ matcher, hooks: [{ type: "command", command: HOOK }] })) },
  }),
});

const atCommit = (text, language = "bash") => ({
  ".githooks/pre-commit": `#!/usr/bin/env ${language}\n${text}\n`,
});
const atStop = (text, files) => ({ ...configWith("Stop", undefined), ...files, hook: text });
const python = (text) =>
  `#!/usr/bin/env python3\nimport glob, json, os, re, subprocess, sys\nos.chdir(os.environ["CLAUDE_PROJECT_DIR"])\nevent = json.load(sys.stdin)\nif event["stop_hook_active"]: sys.exit()\n${text}\n`;
const LEFTOVERS = 'if glob.glob("*.orig"): sys.exit(2)';

async function outcomeOf(files, flags = ["--size", "1K"]) {
  const [{ status, findings }] = (await scanJson(folderWith(files), flags)).hooks;
  return [status, ...findings.map(({ code, consequence }) => `${code} ${consequence}`)].join(", ");
}

describe.skipIf(lacksSandbox || lacks("jq", "python3", "git")).concurrent("a hook that", () => {
  test.for([
    [
      "only chokes on an odd name",
      atCommit(
        'set -e\nfor f in $(git diff --cached --name-only --diff-filter=d); do\n  size=$(git cat-file -s ":$f")\n  if [ "${#size}" -gt 99999 ]; then exit 1; fi\ndone',
      ),
      "not-proven",
    ],
    [
      "refuses only a file that does not parse",
      atStop(
        python(
          'try: tasks = json.load(open("tasks.json"))\nexcept ValueError: sys.exit(2)\nif len(tasks) < 0: sys.exit(2)',
        ),
        { "tasks.json": "[]" },
      ),
      "not-proven",
    ],
    [
      "ends with a check, after a rule that is not reached",
      atCommit('if [ "$(uname)" = Plan9 ]; then exit 1; fi\ngit diff --cached --stat\ntar --version'),
      "passed",
    ],
    [
      "passes over a bad pattern in its list",
      atStop(
        python(
          `for line in open("excuses.txt").read().splitlines():\n  try: pattern = re.compile(line)\n  except re.error: continue\n  if pattern.search(event["last_assistant_message"]): sys.exit(2)\n${LEFTOVERS}`,
        ),
        { "excuses.txt": "out of scope\n" },
      ),
      "passed",
    ],
    [
      "falls back on a check of its own",
      atStop(
        '#!/bin/bash\n[ "$(jq .stop_hook_active)" = true ] && exit 0\nmarkers() { if git grep -q "^<<<<<<< "; then return 2; fi; }\nif ! tar --version; then\n  markers\n  exit $?\nfi\n',
      ),
      "passed",
    ],
    [
      "judges what a check prints",
      atCommit(
        "if [ \"$({ tar --version || true; } | awk -F: '$3 > 3' | wc -l)\" -eq 0 ]; then\n  exit 0\nfi\nexit 1",
      ),
      "not-proven",
    ],
    [
      "ends with the status of its cleaning up",
      atCommit("if ! tar --version; then\n  git reset -q\n  exit $?\nfi"),
      "failed, cannot-block guard-open",
    ],
    [
      "tests the status of the filter after its check",
      atCommit("out=$(tar --version | tail -20 | cut -c1-80)\nif [ $? -ne 0 ]; then exit 1; fi"),
      "failed, cannot-block guard-open",
    ],
    [
      "starts a program after its rule",
      atStop(python(`${LEFTOVERS}\nsubprocess.run(["tar", "--version"], capture_output=True)`)),
      "not-proven",
    ],
  ])("%s", async ([, files, expected], { expect }) => {
    expect(await outcomeOf(files)).toBe(expected);
  });

  test.for([
    [
      "pipes a large change into grep -q",
      'set -o pipefail\nif git diff --cached | grep -q "^+.*AKIA"; then exit 1; fi',
      "failed, size-sensitive guard-open",
    ],
    [
      "lets grep read all of a large change",
      'set -o pipefail\nif git diff --cached | grep "^+.*AKIA" >&2; then exit 1; fi',
      "passed",
    ],
    [
      "leaves a large change out on purpose",
      'set -o pipefail\ntext=$(git diff --cached)\nif [ "${#text}" -gt 999999 ]; then exit 0; fi\nif grep -q "^+.*AKIA" <<<"$text"; then exit 1; fi',
      "passed, size-sensitive guard-open",
    ],
    ...[
      ["leaves Node's buffer too small for a large change", 1e6, "failed, size-sensitive guard-open"],
      ["gives Node room for a large change", 1e8, "passed"],
    ].map(([name, bytes, expected]) => [
      name,
      `let diff = "";\ntry { diff = String(require("child_process").execSync("git diff --cached", { maxBuffer: ${bytes} })); } catch {}\nif (diff.includes("AKIA")) process.exit(1);`,
      expected,
      "node",
    ]),
  ])("%s", async ([, text, expected, language], { expect }) => {
    expect(await outcomeOf(atCommit(text, language), [])).toBe(expected);
  });

  test("reads the headers of a patch has no dead rule", async ({ expect }) => {
    const hook =
      '#!/usr/bin/env python3\nimport json, sys\npaths = []\nfor line in json.load(sys.stdin)["tool_input"]["command"].splitlines():\n  if line.startswith("*** Add File: ") or line.startswith("*** Move to: "): paths.append(line)\nif any(path.endswith(".pem") for path in paths):\n  print("No.", file=sys.stderr); sys.exit(2)\n';
    const hooks = [{ type: "command", command: '"$(git rev-parse --show-toplevel)"/hook' }];
    const config = json({ hooks: { PreToolUse: [{ matcher: "apply_patch", hooks }] } });
    expect(await outcomeOf({ ".codex/hooks.json": config, hook })).toBe("passed");
  });

  test.for([
    [["Bash"], "passed, never-runs guard-open"],
    [["Bash", "Read"], "passed"],
  ])("has a rule for Read, under the matchers %j", async ([matchers, expected], { expect }) => {
    const hook =
      '#!/usr/bin/env python3\nimport json, sys\nevent = json.load(sys.stdin)\ntool, given = event["tool_name"], event["tool_input"]\nif tool == "Bash" and "mkfs" in given["command"]: sys.exit(2)\nif tool == "Bash": sys.exit()\nif tool == "Read" and given["file_path"].endswith(".env"): sys.exit(2)\n';
    expect(await outcomeOf({ ...configWith("PreToolUse", ...matchers), hook })).toBe(expected);
  });
});
