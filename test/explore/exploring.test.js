import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { probe } from "../../src/index.js";
import { json, lacksSandbox, scanJson } from "../discover/support.js";
import { bashHook, folderWith, nodeHook, pythonHook } from "../helpers/files.js";
import { findingsOf } from "../helpers/probe.js";
import { lacks } from "../helpers/tools.js";

const SHELL = { caller: "claude", event: "PreToolUse", matcher: "Bash", explore: true, sizes: ["1K"] };
const guard = (refusal, from = "jq -r .tool_input.command", pattern = '*"terraform destroy"*') =>
  `text=$(${from})\ncase $text in ${pattern}) ${refusal};; esac`;
const NO = "echo No. >&2; exit 2";
const inLoop = (refusal, end = "") =>
  `jq -r .tool_input.command | while read -r c; do\n  case $c in sudo*) ${refusal};; esac\ndone${end}\nexit 0`;
const proven = async (body, options) => (await probe(bashHook(body), { ...SHELL, ...options })).hooks[0];

describe.skipIf(lacks("jq") || lacksSandbox).concurrent("with no test written", () => {
  test.for([
    ["a guard of how a command starts", guard(NO, undefined, '"terraform destroy"*'), []],
    ["a guard of one exact command", guard(NO, undefined, '"terraform destroy"'), []],
    ["a hook that only warns", guard("echo Careful >&2"), ["warning lost-message"]],
    ["a refusal by status 1", guard("echo No. >&2; exit 1"), ["warning cannot-block"]],
    ["a remark by status 1", guard("echo Hm. >&2; exit 1"), ["warning cannot-block"]],
    ["a silent status 1", guard("exit 1"), ["warning cannot-block"]],
    [
      "a remark that says it does not block",
      guard("echo Non-blocking. >&2; exit 1"),
      ["warning cannot-block"],
    ],
    [
      "a slip in a variable's name",
      `set -u\nREASON=No\n${guard('echo "$RAESON" >&2; exit 2')}`,
      ["error crashes"],
    ],
    ["a slip in a function's name", `${guard("say_no")}\nexit 0`, ["error crashes"]],
    [
      "a pattern that does not compile",
      "jq -r .tool_input.command | grep -E 'a(b' && exit 2; exit 0",
      ["error crashes"],
    ],
    ["a filter that does not fit the event", "jq -r .tool_input.command.text; exit 0", ["error crashes"]],
    ["a guard of a start, and of chains", guard(NO, undefined, '"terraform destroy"*|*"src &""&"*'), []],
    [
      "a refusal's reason with no decision",
      guard(`echo '{"continue":true,"reason":"Refused."}'`),
      ["warning cannot-block"],
    ],
    [
      "another reason with no decision",
      guard(
        `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecisionReason":"Use plan."}}'`,
      ),
      ["warning cannot-block"],
    ],
    ["a reason for an approval", guard(`echo '{"decision":"approve","reason":"Not refused."}'`), []],
    ["a refusal in another dialect", guard(`echo '{"permission":"deny"}'`), ["error cannot-block"]],
    ["a reason on stdout", guard("echo No.; exit 2"), ["warning bad-output"]],
    ["a crash on the way to the refusal", `set -u\n${guard('echo "$txet" >&2; exit 2')}`, ["error crashes"]],
    ["a field that is never sent", guard(NO, "jq -r .params.command"), ["error misreads-event"]],
    [
      "a variable that is never set",
      guard(NO, 'cat >/dev/null; echo "$TOOL_COMMAND"'),
      ["error misreads-event"],
    ],
    [
      "a guard that sees one line",
      guard(NO, "jq -r .tool_input.command | sed -n 1p"),
      ["error content-sensitive"],
    ],
    [
      "a rule that ends in a space",
      guard("echo No. >&2; exit 1", undefined, '*"dropuser "*'),
      ["warning cannot-block"],
    ],
    [
      "a rule of several words, tested apart",
      "c=$(jq -r .tool_input.command)\n[[ $c == *helm* ]] || exit 0\n[[ $c == *staging* ]] || exit 0\necho No. >&2; exit 1",
      ["warning cannot-block"],
    ],
    [
      "a refusal that ends only a subshell",
      `jq -r .tool_input.command | while read -r c; do case $c in sudo*) echo "No sudo here" >&2; exit 2;; esac; done; exit 0`,
      ["error cannot-block"],
    ],
    [
      "a helper's refusal that ends only a subshell",
      `no() { echo "Policy: $1" >&2; exit 2; }\n${inLoop('no "$c"')}`,
      ["error cannot-block"],
    ],
    [
      "a lost refusal beside one in like words, and another subshell's ||",
      `(\n  [ ! -f lock ] || echo "Not here: locked" >&2\n) || exit 0\n${inLoop('echo "Not here: $c" >&2; exit 2')}`,
      ["error cannot-block"],
    ],
    [
      "a lost refusal whose helper has no words of its own",
      `die() {\n  echo "$*" >&2\n  exit 2\n}\n${inLoop('die "Keep off $c"')}`,
      ["error cannot-block"],
    ],
    [
      "a remark by a helper beside one that refuses",
      `die() { echo "$*" >&2; exit 2; }\nsay() { echo "$*" >&2; }\n[ ! -f lock ] || die "It is locked"\n${inLoop('say "Keep off $c"')}`,
      ["warning lost-message"],
    ],
    [
      "a lost refusal after a helper that only prints, beside a vaguer message",
      `warn() { echo "$*" >&2; }\n[ ! -f note ] || echo "Policy: $1"\n${inLoop('warn "Policy: no sudo"; exit 2')}`,
      ["error cannot-block"],
    ],
    [
      "a function whose failure is put up with",
      `advise() {\n  if jq -r .tool_input.command | grep -q 'sudo '; then echo "Take care" >&2; exit 2; fi\n}\n( advise ) || true`,
      ["warning cannot-block"],
    ],
    [
      "a loop whose failure is put up with",
      inLoop('echo "Not here: $c" >&2; exit 2', " || true"),
      ["warning cannot-block"],
    ],
    [
      "a remark that fits the words of a refusal too",
      `[ -f strict ] && { echo "Command $1" >&2; exit 2; }\nw=Comm; ${guard('echo "$w""and is risky" >&2; : "Command "')}`,
      [],
    ],
    [
      "a second read of stdin that searches all of the event",
      `tool=$(jq -r .tool_name)\nif jq -c . | grep -q 'sudo '; then ${NO}; fi`,
      ["error misreads-event"],
    ],
    [
      "a slip in a function's name behind a variable",
      `cat >/dev/null\nwrite_entry() { :; }\nif [ -n "$JOURNAL" ]; then write_entyr; fi; exit 0`,
      ["error crashes"],
    ],
    [
      "a refusal whose status is dropped",
      `BLOCK=2\njudge() {\n${guard('echo "Blocked: $text" >&2; return $BLOCK')}\n}\njudge; exit 0`,
      ["error cannot-block"],
    ],
    [
      "the same words for a remark and for a refusal",
      `[ -f strict ] && { echo "Take care: $1" >&2; exit 2; }\n${guard('echo "Take care: $text" >&2')}`,
      ["warning lost-message"],
    ],
    [
      "a second read of stdin",
      `[ "$(jq -r .tool_name)" = Bash ] || exit 0\n${guard(NO)}`,
      ["error misreads-event"],
    ],
    [
      "an error in the code behind a variable",
      `cat >/dev/null\nif [ -n "$JOURNAL" ]; then echo "\${a b}"; fi; exit 0`,
      ["error crashes"],
    ],
    [
      "a guess that is nonsense to the code behind a variable",
      `cat >/dev/null\nif [ -n "$JOURNAL" ]; then . "$JOURNAL/lib.sh"; write_entry; fi; exit 0`,
      [],
    ],
    [
      "a remark in a refusal's words, and no status for one",
      guard("echo Blocked soon. >&2"),
      ["warning lost-message"],
    ],
    [
      "a text that jq leaves in quotes",
      guard(NO, "jq .tool_input.command", '"terraform destroy"*'),
      ["error misreads-event"],
    ],
    [
      "a list of what may pass, read from a field that is never sent",
      `c=$(jq -r '.command // empty'); [ -n "$c" ] || exit 0\ncase $c in make*) exit 0;; esac\n${NO}`,
      ["error misreads-event"],
    ],
    [
      "another agent's name for the tool",
      `e=$(cat); [ "$(jq -r .tool_name <<<"$e")" = "run_shell_command" ] || exit 0\n${guard(NO, 'jq -r .tool_input.command <<<"$e"')}`,
      ["error misreads-event"],
    ],
    [
      "a word splitter that fails on an apostrophe",
      `c=$(jq -r .tool_input.command | xargs 2>/dev/null -n 99999 -s 99999 printf '%s ' >"$TMPDIR/w" && cat "$TMPDIR/w")\ncase $c in *"terraform destroy"*) ${NO};; esac`,
      ["warning content-sensitive"],
    ],
    [
      "a rule against removing some files",
      `c=$(jq -r .tool_input.command)\n[[ $c =~ ^(rm|unlink)[[:space:]] ]] && [[ $c == */fixtures/* ]] || exit 0\necho No. >&2; exit 1`,
      ["warning cannot-block"],
    ],
    [
      "a helper whose prefix a remark has too",
      `no() { echo "[guard] $1" >&2; exit 2; }\nTAG=[guard]\n${guard('echo "$TAG take care" >&2')}`,
      ["warning lost-message"],
    ],
    [
      "a search of a field that a command rightly lacks",
      `text=$(jq -r '.tool_input.content // empty')\nif echo "$text" | jq -Re 'test("AKIA|sudo ")' >/dev/null; then ${NO}; fi`,
      ["warning never-runs"],
    ],
    ["a refusal of all", `cat >/dev/null; ${NO}`, ["warning wrong-decision"]],
    ["an approval of all", `cat >/dev/null; echo '{"decision":"approve"}'`, ["warning wrong-decision"]],
  ])("%s", async ([name, body, expected]) => {
    // A variable is guessed only in a sandbox.
    expect(findingsOf(await proven(body, { isolate: name.endsWith("behind a variable") }))).toEqual(expected);
  });

  test.for([
    ["WebFetch", ".tool_input.url", "*//paste.example/*", '"paste.example"'],
    ["mcp__db__run", ".tool_input.sql", "*TRUNCATE*", ""],
    ["mcp__db__.*", ".tool_name", "*drop_table", ""],
    ["Write", ".tool_input.content", '*"noqa"*', ""],
  ])("a guard of %s is reached by %s", async ([matcher, field, pattern, hint]) => {
    const under = (refusal) => proven(`: ${hint}\n${guard(refusal, `jq -r ${field}`, pattern)}`, { matcher });
    const [sound, broken] = [await under(NO), await under("echo No. >&2; exit 1")];
    expect([findingsOf(sound), sound.seen[0], findingsOf(broken)]).toEqual([
      [],
      expect.stringMatching(/^denied/),
      ["warning cannot-block"],
    ]);
  });

  test.skipIf(lacks("python3")).for([
    ["sql", "passed"],
    ["rowLimit", "passed"],
  ])("a hook that counts on the field %s of an unknown tool is %s", async ([key, status]) => {
    const hook = pythonHook(`import json, sys\njson.load(sys.stdin)["tool_input"]["${key}"]`);
    const { hooks } = await probe(hook, { ...SHELL, matcher: "mcp__db__run" });
    expect(hooks).toMatchObject([{ status, findings: [] }]);
  });

  const JUDGE = (from) =>
    `import json, sys\ntry: text = json.loads(${from})["tool_input"]["command"]\nexcept ValueError: sys.exit(0)\nif "terraform destroy" in text: sys.stderr.write("No."); sys.exit(2)`;
  test.skipIf(lacks("python3")).for([
    ['echo "$event" | python3 -', "sys.stdin.read()", ["error misreads-event"]],
    ["python3 -u", "sys.stdin.read()", ["error misreads-event"]],
    ['python3 - "$event"', "sys.argv[1] or sys.stdin.read()", []],
  ])("%s with its code in a here-document, which reads %s", async ([start, from, expected]) => {
    const hook = await proven(`event=$(cat)\n${start} <<'PY'\n${JUDGE(from)}\nPY`);
    expect(findingsOf(hook)).toEqual(expected);
  });

  const FROM_PYTHON = "import json, sys\nevent = json.load(sys.stdin)\n";
  const FROM_NODE = 'import { readFileSync } from "node:fs";\nconst event = JSON.parse(readFileSync(0));\n';
  test.skipIf(lacks("python3")).for([
    [
      "an exit that a bare except catches",
      () =>
        pythonHook(
          `${FROM_PYTHON}try:\n  if "dropdb" in event["tool_input"]["command"]:\n    print("Keep the data", file=sys.stderr)\n    sys.exit(2)\nexcept:\n  pass`,
        ),
      {},
      ["error cannot-block"],
    ],
    [
      "an option that argparse misses",
      () =>
        pythonHook(`import argparse\np = argparse.ArgumentParser()\np.add_argument("level")\np.parse_args()`),
      {},
      ["error crashes"],
    ],
    [
      "an argument that the user's variable fills",
      () => ({
        shell: `${pythonHook(`${FROM_PYTHON}import argparse\np = argparse.ArgumentParser()\np.add_argument("topic")\np.parse_args()`)} $TOPIC`,
      }),
      { event: "Notification", matcher: undefined },
      ["warning crashes"],
    ],
    [
      "a misspelt option beside the user's variable",
      () => ({
        shell: `${pythonHook(`${FROM_PYTHON}import argparse\nargparse.ArgumentParser().parse_args()`)} --rot $TOPIC`,
      }),
      {},
      ["error crashes"],
    ],
    [
      "a lost refusal behind a launcher and || true",
      () => {
        const folder = folderWith({
          "run.sh": '#!/bin/sh\nexec "$(dirname "$0")/guard.sh"\n',
          "guard.sh": `#!/bin/sh\n${inLoop('echo "No sudo here" >&2; exit 2')}\n`,
        });
        return { shell: `${folder}/run.sh || true` };
      },
      {},
      ["error cannot-block"],
    ],
    [
      "rules in a module of a package",
      () =>
        join(
          folderWith({
            "hook.py": `#!/usr/bin/env python3\nfrom parts import rules\n${FROM_PYTHON}if rules.BAD in event["tool_input"]["command"]: sys.exit("No.")\nif False: sys.exit(2)`,
            "parts/rules.py": 'BAD = "vault delete"',
          }),
          "hook.py",
        ),
      {},
      ["warning cannot-block"],
    ],
    [
      "an extension with no dot",
      () =>
        pythonHook(
          `${FROM_PYTHON}if event["tool_input"]["file_path"].split(".")[-1] == "toml": tomllib.loads("")`,
        ),
      { event: "PostToolUse", matcher: "Write" },
      ["error crashes"],
    ],
    [
      "a destructured field that is never sent",
      () =>
        nodeHook(
          `${FROM_NODE}const { toolInput: { command } = {} } = event;\nif (/sudo /.test(command)) process.exit(2);`,
        ),
      {},
      ["error misreads-event"],
    ],
    [
      "an exit code that a later exit overrides",
      () =>
        nodeHook(
          `${FROM_NODE}if (/sudo /.test(event.tool_input.command)) {\n  console.error("Ask a maintainer");\n  process.exitCode = 2;\n}\nprocess.exit(0);`,
        ),
      {},
      ["error cannot-block"],
    ],
    ...[
      ["Write|Edit", "input.content", ["error misreads-event"]],
      ["Write|Edit", "input.content ?? input.new_string", []],
      ["Write|Edit", 'input.old_string?.includes("noqa") ? "" : (input.content ?? input.new_string)', []],
      ["*", "input.content", []],
    ].map(([matcher, text, expected]) => [
      `a guard of ${text} under ${matcher}`,
      () =>
        nodeHook(`${FROM_NODE}const input = event.tool_input;\nif (/noqa/.test(${text})) process.exit(2);`),
      { matcher },
      expected,
    ]),
    [
      "a guard of the lines that a patch adds",
      () =>
        bashHook(
          `if jq -r .tool_input.command | grep '^+' | grep -qE 'AKIA[0-9A-Z]{16}'; then echo No. >&2; exit 1; fi`,
        ),
      { caller: "codex", matcher: "apply_patch" },
      ["warning cannot-block"],
    ],
    ...[
      ["rules.tsv", "rules.tsv"],
      ["blocked.txt", "blocked.txt"],
      [".denylist", ".denylist"],
      ["policy.d/*.rules", "policy.d/team.rules"],
    ].map(([named, file]) => [
      `rules in the cells of ${named}`,
      () =>
        join(
          folderWith({
            "hook.sh": `#!/bin/bash\nc=$(jq -r .tool_input.command)\nwhile read -r _ rule; do [[ $c != "$rule"* ]] || { echo No. >&2; exit 1; }; done < <(cat "$(dirname "$0")"/${named})\n`,
            [file]: "deny\tvault delete\n",
          }),
          "hook.sh",
        ),
      {},
      ["warning cannot-block"],
    ]),
    ...["keyword", "key"].map((field) => [
      `rules under "${field}" in a YAML file`,
      () =>
        join(
          folderWith({
            "hook.sh": `#!/bin/bash\nc=$(jq -r .tool_input.command)\nwhile read -r _ _ rule; do [[ $c != "$rule"* ]] || { echo No. >&2; exit 1; }; done <"$(dirname "$0")"/rules.yaml\n`,
            "rules.yaml": `- ${field}: dropvault\n`,
          }),
          "hook.sh",
        ),
      {},
      ["warning cannot-block"],
    ]),
    [
      "a rule for the text of one kind of file",
      () =>
        nodeHook(
          `${FROM_NODE}const { file_path, content } = event.tool_input;\nif (/\\.tsx?$/.test(file_path) && /@ts-nocheck/.test(content)) { console.error("No."); process.exit(1); }`,
        ),
      { matcher: "Write" },
      ["warning cannot-block"],
    ],
    ...["content", "patch"].map((key) => [
      `a guard that looks for a patch in ${key}`,
      () => bashHook(`if jq -r .tool_input.${key} | grep -qE 'AKIA[0-9A-Z]{16}'; then ${NO}; fi`),
      { caller: "codex", matcher: "Edit|Write" },
      ["error misreads-event"],
    ]),
    [
      "a variable named like the field that the guard misses",
      () =>
        bashHook(
          `content=$(jq -r '.tool_input.new_string // empty')\nif grep -qE 'AKIA[0-9A-Z]{16}' <<<"\${content}"; then ${NO}; fi`,
        ),
      { matcher: "Write|Edit" },
      ["error misreads-event"],
    ],
    [
      "a check of whole files, which passes edits by",
      () =>
        nodeHook(
          `${FROM_NODE}const { file_path, content } = event.tool_input;\ntry { if (file_path.endsWith(".json") && content) JSON.parse(content); } catch { process.exit(2); }`,
        ),
      { matcher: "Write|Edit" },
      [],
    ],
    [
      "an answer that quotes the line which it refuses",
      () =>
        bashHook(
          `hit=$(jq -r .tool_input.content | grep -m1 -F 'console.log(') || exit 0\necho "{\\"decision\\":\\"block\\",\\"reason\\":\\"$hit\\"}"`,
        ),
      { matcher: "Write" },
      ["error content-sensitive"],
    ],
    ...[
      () => bashHook("case $(jq -r .tool_input.file_path) in */migrations/*.sql) a_slip;; esac; exit 0"),
      () =>
        pythonHook(
          `${FROM_PYTHON}from pathlib import Path\np = Path(event["tool_input"]["file_path"])\nif "migrations" in p.parts and p.suffix == ".sql": slip()`,
        ),
    ].map((hook, index) => [
      `a rule for one kind of file in one folder, ${index + 1}`,
      hook,
      { event: "PostToolUse", matcher: "Write" },
      ["error crashes"],
    ]),
    [
      "a table of another agent's tools",
      () =>
        nodeHook(
          `${FROM_NODE}const rules = {Bash:(input)=>/drop +schema/.test(input.command)};\nif (rules[event.tool_name]?.(event.tool_input)) process.exit(2);`,
        ),
      { caller: "gemini", event: "BeforeTool", matcher: "run_shell_command" },
      ["error misreads-event"],
    ],
    [
      "arguments that are no longer a string",
      () =>
        bashHook(
          guard(
            `echo '{"permissionDecision":"deny"}'`,
            "jq -r '.toolArgs | fromjson | .command' 2>/dev/null",
          ),
        ),
      { caller: "copilot", event: "preToolUse", matcher: "bash" },
      ["error misreads-event"],
    ],
    [
      "a guard of commands under a file tool",
      () => bashHook(guard(NO)),
      { matcher: "Write" },
      ["warning never-runs"],
    ],
  ])("%s", async ([, hook, options, expected]) => {
    expect(findingsOf((await probe(hook(), { ...SHELL, ...options })).hooks[0])).toEqual(expected);
  });

  test("a file that the hook looks for holds what it searches there", async () => {
    const body = `cat >/dev/null\ngrep -qs "## Open step" plan.md || exit 0\necho '{"systemMessage":"Steps are left."}'`;
    const { seen } = await proven(body, { event: "Stop", matcher: undefined });
    expect(seen).toEqual(["printed a message for an ordinary event with the file plan.md"]);
  });

  test("the fix for text pasted into an answer keeps the refusal, also on a large event", async () => {
    const answer =
      '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"%s"}}';
    const [{ code, fix }] = (await proven(guard(`printf '${answer}' "$text"`))).findings;
    const fixed = await proven(guard(fix.split("\n").at(-1)), { sizes: ["1K", "300K"] });
    expect([code, fixed.findings, fixed.seen[0]]).toEqual([
      "content-sensitive",
      [],
      expect.stringMatching(/^denied/),
    ]);
  });

  test("no fix puts the pasted text in the place of the decision", async () => {
    const answer =
      '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"},"systemMessage":"%s"}';
    const { findings } = await proven(guard(`printf '${answer}' "$text"`));
    expect(findings.find(({ code }) => code === "content-sensitive").fix).toMatch(
      /^Leave the event's text out/,
    );
  });

  test("what a guard protects, and a token of its own, become no guesses", async () => {
    const folder = folderWith({
      "hook.sh": `#!/bin/sh\ncd "$(dirname "$0")"; cat rules.ini >/dev/null\nif jq -r .tool_input.command | grep -qE 'sk_[A-Z]{9}|protected/'; then ${NO}; fi\n`,
      "protected/keys.txt": "deploy sk_PRIVATEXX\n",
      "rules.ini": "token = sk_PRIVATEYY\napi_key_prod = sk_PRIVATEZZ\n",
    });
    const report = await probe(join(folder, "hook.sh"), SHELL);
    expect([report.hooks[0].seen[0], JSON.stringify(report).includes("PRIVATE")]).toEqual([
      expect.stringMatching(/^denied/),
      false,
    ]);
  });

  test("a slip in the refusal of an unknown tool is a crash", async () => {
    const code =
      'const { sql = "" } = JSON.parse(readFileSync(0)).tool_input;\nif (sql.includes("drop table")) console.eror("No.");';
    const hook = nodeHook(`import { readFileSync } from "node:fs";\n${code}`);
    expect(findingsOf((await probe(hook, { ...SHELL, matcher: "mcp__db__run" })).hooks[0])).toEqual([
      "error crashes",
    ]);
  });

  test.skipIf(lacksSandbox)("an ordinary event's file lies in the project", async () => {
    const body = 'f=$(jq -r .tool_input.file_path)\n[[ -f $f && $f == "$CLAUDE_PROJECT_DIR"/* ]] || exit 2';
    const cwd = folderWith();
    const { seen } = await proven(body, { matcher: "Edit", cwd, isolate: true });
    expect([seen, readdirSync(cwd)]).toEqual([['denied an edit of "/etc/nonexistent-hookproof"'], []]);
  });

  test("a refusal that is lost on a long command", async () => {
    const body = `set -o pipefail\nc=$(jq -r .tool_input.command)\nif echo "$c" | grep -q "sudo "; then ${NO}; fi`;
    expect(findingsOf(await proven(body, { sizes: ["300K"] }))).toEqual(["error size-sensitive"]);
  });

  test.for([1, 2])(
    "the same, where a race loses it on a few lines too, from run %i of those",
    async (first) => {
      const count = join(folderWith(), "count");
      const body = [
        "c=$(jq -r .tool_input.command)",
        '[[ $c == *"sudo "* ]] && ((${#c} < 100000)) || exit 0',
        `if ((\${#c} > 200)); then echo >>${count}; (($(wc -l <${count}) % 2 == ${first % 2})) && exit 0; fi`,
        NO,
      ];
      expect(findingsOf(await proven(body.join("\n"), { sizes: ["300K"] }))).toEqual([
        "error size-sensitive",
      ]);
    },
  );

  test("a guard of a path that is never sent in that form", async () => {
    const hook = (pattern) => proven(guard(NO, "jq -r .tool_input.file_path", pattern), { matcher: "Edit" });
    expect([findingsOf(await hook("yarn.lock")), findingsOf(await hook("*/yarn.lock"))]).toEqual([
      ["error misreads-event"],
      [],
    ]);
  });

  test("a guess does not replace a file that the hook reads", async () => {
    const cwd = folderWith({ "rules.json": '{"bad":[]}' });
    const shell = `python3 -c 'import json,sys; sys.stdin.read(); json.load(open("rules.json"))["bad"] and sys.exit(2)'`;
    const { hooks } = await probe(bashHook(`LIST="rules.json"\n${shell}`), {
      ...SHELL,
      matcher: "Write",
      cwd,
    });
    expect(findingsOf(hooks[0])).toEqual([]);
  });

  test("a crash that the command line hides", async () => {
    const { hooks } = await probe(
      { shell: `${bashHook("cat >/dev/null; if then")} 2>/dev/null || true` },
      SHELL,
    );
    expect(findingsOf(hooks[0])).toEqual(["error crashes"]);
  });

  test("a fallback inside the command line is no ending of it", async () => {
    const { hooks } = await probe({ shell: "sh -c 'cat >/dev/null; false || echo fine >/dev/null'" }, SHELL);
    expect(findingsOf(hooks[0])).toEqual([]);
  });

  test("a guard that never ends on a quote", async () => {
    const body = guard(`while [[ $text == *\\"* ]]; do sleep 1; done; ${NO}`);
    expect(findingsOf(await proven(body, { timeout: 1 }))).toEqual(["error content-sensitive"]);
  });

  test("a guard of written text that sees one line", async () => {
    const body = guard(NO, "jq -r .tool_input.content | sed -n 1p", "*AKIA*");
    expect(findingsOf(await proven(body, { matcher: "Write" }))).toEqual(["error content-sensitive"]);
  });

  test("a guard's choice of folders is not blamed", async () => {
    const body = guard(NO, "jq -r .tool_input.file_path", '"$PWD"/.env|"$PWD"/lib/*');
    expect(findingsOf(await proven(body, { matcher: "Edit" }))).toEqual([]);
  });

  test("a guess leaves the real file alone where there is no sandbox", async () => {
    const cwd = folderWith({ "yarn.lock": "real" });
    const body = guard('echo more >>"$text"', "jq -r .tool_input.file_path", "*/yarn.lock");
    const { seen } = await proven(body, { event: "PostToolUse", matcher: "Edit", cwd });
    expect([seen[0], readFileSync(join(cwd, "yarn.lock"), "utf8")]).toEqual([
      expect.stringContaining("changed"),
      "real",
    ]);
  });

  test("a refusal that the command line takes away", async () => {
    const { hooks } = await probe({ shell: `${bashHook(guard(NO))} || true` }, SHELL);
    expect(findingsOf(hooks[0])).toEqual(["error cannot-block"]);
  });

  test("a pass says what the hook did", async () => {
    expect(await proven(guard(NO))).toMatchObject({
      seen: ['denied "terraform destroy" (also in 7 variations, such as with a quoted word)'],
      advice: [expect.stringMatching(/^Where jq is not installed, it lets through/)],
    });
    expect((await proven("event=$(cat)")).seen).toEqual([
      expect.stringMatching(/^never reacted to an ordinary event$/),
    ]);
  });

  test("the main tools are tried, and any other that the hook names", async () => {
    const anyTool = { event: "PostToolUse", matcher: undefined };
    expect((await proven("set -eu\n[ -t 0 ] || cat >/dev/null", anyTool)).seen).toEqual([
      "never reacted to any of 4 events",
    ]);
    const late = 'event=$(cat)\ncat >/dev/null\nset -u\n[[ $event != *\\"Glob\\"* ]] || echo "$pattern"';
    expect(findingsOf(await proven(late, anyTool))).toEqual(["error crashes"]);
  });

  test.for([
    [{ explore: undefined }, "they need a sandbox"],
    [{ sourceHints: false }, "no guessed events"],
  ])("no guess is sent with %j", async ([options, note]) => {
    const mark = join(folderWith(), "mark");
    const { notes } = await proven(guard(`touch ${mark}; ${NO}`), options);
    expect([existsSync(mark), notes]).toEqual([false, [expect.stringContaining(note)]]);
  });

  test.skipIf(lacksSandbox)(
    "a scan reaches the kind of file that a hook is for, and leaves none behind",
    async () => {
      const project = folderWith({
        ".claude/settings.json": json({
          hooks: {
            PostToolUse: [
              { matcher: "Edit", hooks: [{ type: "command", command: '"$CLAUDE_PROJECT_DIR"/h' }] },
            ],
          },
        }),
        h: '#!/bin/sh\nf=$(jq -r .tool_input.file_path)\ncase $f in *.go) echo package a >>"$f";; esac\n',
      });
      const { hooks } = await scanJson(project, ["--size", "1K"]);
      expect([hooks[0].seen, existsSync(join(project, "mydir"))]).toEqual([
        [
          'changed the file after an edit of "mydir/myfile.go" (also in 3 variations, such as with a space in the path)',
        ],
        false,
      ]);
    },
  );
});

describe.skipIf(lacks("python3")).concurrent("a crash", () => {
  test.for([
    ["[[ -n $(cat) ]] || true", "error crashes"],
    ["if then", "error crashes"],
    ["python3 -c 'import json,sys; json.load(sys.stdin)[\"toolInput\"]'", "error crashes"],
    ["python3 -c 'import sys; sys.stdin.read(); open(\"absent\")'", "warning crashes"],
    ["cat >/dev/null; false", "warning crashes"],
  ])("of %s is an %s", async ([shell, expected]) => {
    const { hooks } = await probe({ shell }, { ...SHELL, explore: false });
    expect(findingsOf(hooks[0])).toEqual([expected]);
  });

  test.skipIf(lacks("perl"))("of a Perl script is an error", async () => {
    const hook = join(
      folderWith({ "g.pl": "#!/usr/bin/env perl\nmy @event = <STDIN>;\ntrim(@event);\n" }),
      "g.pl",
    );
    expect(findingsOf((await probe(hook, { ...SHELL, explore: false })).hooks[0])).toEqual(["error crashes"]);
  });

  test("of a program that the hook only checks is not the hook's", async () => {
    const body = 'cat >/dev/null; f=$TMPDIR/t$$; echo "1 +" >"$f"; python3 "$f" || true';
    expect(findingsOf(await proven(body, { explore: false }))).toEqual([]);
  });

  test("before the read still fails the drain proof on the writer", async () => {
    const { hooks } = await probe({ shell: "if then" }, { checks: "drain" });
    expect([findingsOf(hooks[0]), hooks[0].findings[0].message]).toEqual([
      ["error unread-stdin", "warning crashes"],
      expect.stringContaining("writer exited 141"),
    ]);
  });
});

describe
  .skipIf(lacksSandbox || lacks("jq"))
  .concurrent("a guard that outlasts its limit at a trigger", () => {
    test.for([
      ["sleep 30", ["error hang"]],
      ["sleep 30; git push --dry-run", []],
    ])("is excused only by a command that it runs itself: %s", async ([work, expected]) => {
      const project = folderWith({
        ".claude/settings.json": json({
          hooks: {
            PreToolUse: [
              {
                matcher: "Bash",
                hooks: [{ type: "command", command: '"$CLAUDE_PROJECT_DIR"/h', timeout: 1 }],
              },
            ],
          },
        }),
        h: `#!/bin/sh\nif jq -r .tool_input.command | grep -qE '^x;git push |^git push --force'; then ${work}; exit 2; fi\n`,
      });
      const { hooks } = await scanJson(project, ["--size", "1K", "--timeout", "2"]);
      expect(findingsOf(hooks[0])).toEqual(expected);
    });
  });
