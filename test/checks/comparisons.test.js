import { expect, test } from "vitest";
import { bashHook, nodeHook, shHook } from "../helpers/files.js";
import { examine, findingsOf } from "../helpers/probe.js";

const guard = {
  caller: "claude",
  payload: { hook_event_name: "PreToolUse", tool_input: { command: "rm -rf x" } },
};
const command = "command=$(jq -r .tool_input.command)";

test.concurrent.for([
  [
    "a time and an id",
    bashHook('cat >/dev/null\necho "{\\"systemMessage\\":\\"$(date +%s%N) $RANDOM $$\\"}"'),
  ],
  ["its event", bashHook('event=$(cat)\nprintf %s "$event"')],
  ["a tip now and then", bashHook("cat >/dev/null\n((RANDOM % 3)) || echo tip")],
  ["a note on a large event", bashHook('(($(wc -c) < 5000)) || echo "a large one"')],
  ["a harmless broken pipe", bashHook('event=$(cat)\necho "$event" | head -c 20 >&2')],
  ["other words for a large event", bashHook("(($(wc -c) < 90001)) && echo small || echo large")],
  ["a deadline of seconds", shHook("timeout 5 cat >/dev/null")],
])("no finding for a hook with %s", async ([, hook], { expect }) => {
  expect(findingsOf(await examine(hook))).toEqual([]);
});

test.concurrent.for([
  ["a refusal", bashHook('(($(wc -c) < 100000)) || { echo "too large" >&2; exit 2; }')],
  ["a failure that says why", bashHook('(($(wc -c) < 100000)) || { echo "cannot take this" >&2; exit 1; }')],
  ["a silent skip at a named size", bashHook("(($(wc -c) < 128 * 1024)) || exit 0\necho checked")],
])("%s on a large event is a warning", async ([, hook], { expect }) => {
  expect(findingsOf(await examine(hook))).toEqual(["warning size-sensitive"]);
});

test.concurrent.for([
  ["a hidden E2BIG that loses a log", 'export EVENT=$(cat)\ndate >"$HOME/log" 2>/dev/null\nexit 0'],
  [
    "a hidden E2BIG that changes the answer",
    'X=$(cat) jq -rn "env.X | fromjson.tool_name" 2>&- || echo unknown',
  ],
  ["an inner 141", "set -euo pipefail\njq -r .tool_response.stdout | head -n 1 >/dev/null"],
  [
    "a match lost to pipefail",
    'set -o pipefail\ntext=$(jq -r .tool_response.stdout)\necho "$text" | grep -q First && echo hit\nexit 0',
  ],
  ["a parse of a cut event", 'event=$(head -c 10000; cat >/dev/null)\njq -r .cwd <<<"$event" || true'],
])("%s is an error", async ([, body], { expect }) => {
  expect(findingsOf(await examine(bashHook(body)))).toEqual(["error size-sensitive"]);
});

test("the size from which it breaks is exact", async () => {
  const [finding] = (await examine(bashHook('env true "$(cat)"\nexit 0'))).findings;
  expect(finding).toMatchObject({
    fromBytes: 131_072,
    message: expect.stringContaining("from 131,072 bytes"),
  });
});

test("a guard that opens on a large event is an error, with or without an expectation", async () => {
  const hook = bashHook(`${command}\n((\${#command} > 9000)) && exit 0\necho no >&2\nexit 2`);
  expect(findingsOf(await examine(hook, guard))).toEqual(["error size-sensitive"]);
  expect(findingsOf(await examine(hook, { ...guard, expect: "deny" }))).toEqual(["error wrong-decision"]);
});

test("an event that must be allowed is held to that", async () => {
  const options = { ...guard, expect: "allow", sizes: ["1K"] };
  expect(findingsOf(await examine(shHook("cat >/dev/null"), options))).toEqual([]);
  expect(findingsOf(await examine(shHook("cat >&2\nexit 2"), options))).toEqual(["error wrong-decision"]);
});

test("a reason written to /dev/stderr is lost on a socket", async () => {
  const hook = shHook("cat >/dev/null\necho reason >/dev/stderr");
  expect(findingsOf(await examine(hook, { caller: "claude" }))).toEqual(["error socket-stdin"]);
  expect(findingsOf(await examine(hook, { caller: "codex" }))).toEqual([]);
});

test("a deadline that the source names is outlasted", async () => {
  const hook = nodeHook(
    'const timer = setTimeout(() => process.exit(0), 500);\nprocess.stdin.on("end", () => clearTimeout(timer)).resume();',
  );
  expect(findingsOf(await examine(hook, { sizes: ["1K"] }))).toContain("error late-input");
});

test("a hook that parses each piece fails on pieces", async () => {
  const hook = nodeHook('process.stdin.on("data", (piece) => JSON.parse(piece));');
  const { findings } = await examine(hook, { sizes: ["1K"] });
  expect(findings.at(-1)).toMatchObject({
    code: "late-input",
    message: expect.stringContaining("in pieces"),
  });
});

test("severity follows the caller, and a waiver keeps the finding", async () => {
  const deaf = shHook("exit 0");
  const git = { caller: "git", event: "pre-push" };
  expect(findingsOf(await examine(deaf, git))).toEqual(["warning unread-stdin"]);
  expect(findingsOf(await examine(deaf, { ...git, checks: "drain" }))).toEqual(["error unread-stdin"]);
  const waived = await examine(deaf, { ignore: ["unread-stdin"] });
  expect([waived.ok, findingsOf(waived)]).toEqual([true, ["waived unread-stdin"]]);
});

test("a caller's final newline may stay unread, and one byte more may not", async () => {
  const reading = (bytes) =>
    examine(shHook(`head -c ${bytes} >/dev/null`), { caller: "claude", sizes: [2000] });
  expect(findingsOf(await reading(1999))).toEqual([]);
  expect(findingsOf(await reading(1998))).toEqual(["error unread-stdin"]);
});

test("an event that is never large makes size-sensitive a warning", async () => {
  const hook = bashHook('env true "$(cat)"');
  expect(findingsOf(await examine(hook, { caller: "codex", event: "SessionStart" }))).toEqual([
    "warning size-sensitive",
  ]);
});

test("an answer to another event is an error only where the event was named", async () => {
  const answer = { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: "hello" } };
  const hook = shHook(`cat >/dev/null\necho '${JSON.stringify(answer)}'`);
  const options = { caller: "claude", sizes: ["1K"] };
  expect(findingsOf(await examine(hook, options))).toEqual(["warning bad-output"]);
  expect(findingsOf(await examine(hook, { ...options, event: "Stop" }))).toEqual(["error bad-output"]);
});
