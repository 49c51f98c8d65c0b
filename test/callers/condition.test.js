import { expect, test } from "vitest";
import { place, profile, sample } from "./support.js";

const claude = profile("claude");
const meets = (condition, action) =>
  claude.meets(condition, "PreToolUse", sample("claude", "PreToolUse", { action }).value, place.project);

// biome-ignore format: a table
test.each([
  ["Bash(git push*)", ["git push", "git pushy", "a && git push", "a | git push x", "(git push)", "if a; then git push; fi", "echo $(git push)", "echo `git push`", "A=1 git  'push' >x 2>&1", "timeout 5 sudo git push", "a # b\ngit push", "$X push", "echo ${HOME}", "for a in b; do c; done", "f() { a; }", "cat <<E\na\nE"], ["sh -c 'git push'", "/usr/bin/git push", "git -C . push", "echo git push", "echo 'a; git push'", "git push 'a", "a # ; git push", "echo $HOME $((1+1))", "X=$(date) a", "echo '$A'", "cat <<'E'\ngit push\nE"]],
  ["Bash(git push *)", ["git push", "git push x", "echo $A", 'echo "$(a)"'], ["git pushy"]],
  ["Bash(git push:*)", ["git push", "git push x"], ["git pushy"]],
  ["Bash(git push)", ["git push >x", "git push # a"], ["git push x"]],
  ["Bash(git *)", ["git $A"], ["echo $A"]],
  ["Bash(a && b)", [], ["a && b"]],
  ["Bash()", ["a"], []],
  ["bash(a)", [], ["a"]],
])("%s is met by just these commands", (condition, fitting, others) => {
  expect([...fitting, ...others].filter((command) => meets(condition, { command }))).toEqual(fitting);
});

test.each([
  ["Write(*.ts)", ["a.ts", "src/A.TS", "../out.ts"], ["a.tsx"]],
  ["Write(./.env)", [".env", "a/.env"], ["a.env"]],
  ["Write(src)", ["src/a", "lib/src/a"], ["srcs/a"]],
  ["Write(src/*)", ["src/a", "src/a/b"], ["lib/src/a"]],
  ["Write(/src/**)", ["src/a/b"], ["lib/src/a", "/src/a"]],
  ["Write(src/*.ts)", ["src/a.ts"], ["src/a/b.ts"]],
  ["Write(**/src/**)", ["src/a", "lib/src/a"], ["a"]],
  ["Write(//etc/**)", ["/etc/a"], ["etc/a"]],
  ["Edit(*.ts)", [], ["a.ts"]],
])("%s is met by just these files", (condition, fitting, others) => {
  expect([...fitting, ...others].filter((write) => meets(condition, { write }))).toEqual(fitting);
});

test.each([
  ["Bash(git *)", "PreToolUse", undefined],
  ["mcp__a__b", "PostToolUse", undefined],
  ["", "Stop", undefined],
  ["Bash", "Stop", { isCertain: true }],
  ["bash(git *)", "PreToolUse", { isCertain: true, suggestion: "Bash(git *)" }],
  ["git push*", "PreToolUse", { isCertain: true, suggestion: "Bash(git push*)" }],
  ["Bash(git *", "PreToolUse", { isCertain: true, suggestion: "Bash(git *)" }],
  ["Bash|Edit", "PreToolUse", { isCertain: true }],
  ["Bash(a *)|Bash(b *)", "PreToolUse", { isCertain: true }],
  ["Edit(*.{ts,js})", "PreToolUse", { isCertain: true }],
  ["FutureTool(a)", "PreToolUse", { isCertain: false }],
])("the condition %j on %s is dead: %j", (condition, event, expected) => {
  expect(claude.deadCondition(condition, event)).toEqual(
    expected && { text: expect.any(String), ...expected },
  );
});
