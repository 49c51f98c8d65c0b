import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { eventsAfter } from "../../src/callers/caller.js";
import { deadEvent, deadMatcher } from "../../src/callers/index.js";
import { CALLER_NAMES } from "../../src/model/names.generated.js";
import { profile, sample } from "./support.js";

const AGENTS = CALLER_NAMES.filter((name) => name !== "git");
const [command, write] = [{ command: "git push" }, { write: "a.txt" }];

// biome-ignore format: a table
test.each([
  ["claude", "PreToolUse", command, ["", "*", "Edit, Bash", " Bash ", "as.", "Bash*", "x.y|Bas"], ["bash", "Bas", " ", " * ", "**", "*Bash", "x Bash", "x-y|Bas", "|", " ^Bash$ ", "Bash(git push*)", "(?i)BASH"]],
  ["claude", "PreToolUse", { event: "", payload: { tool_name: "Agent" } }, ["Task", "^Task$", "Agent"], ["Bash"]],
  ["claude", "SessionStart", undefined, ["startup|resume", "start.*"], ["resume", "start"]],
  ["claude", "Stop", undefined, ["Bash", "*("], []],
  ["codex", "PreToolUse", command, ["Edit|Bash", "as.", "x-y|Bas", "(?i)BASH"], ["bash", " Bash ", "Edit, Bash", "x | Bash", "shell", "^(?!Read).*", "**"]],
  ["codex", "PreToolUse", write, ["Write", "^Edit$", "apply_patch"], ["MultiEdit"]],
  ["gemini", "BeforeTool", command, ["shell", " * ", "x|", "write_file|run_shell_command"], ["Bash", "x | run_shell_command", "x,run_shell_command", "*shell"]],
  ["gemini", "SessionStart", undefined, ["startup", " startup ", "*"], ["startup|resume", ".*"]],
  ["gemini", "Notification", undefined, ["anything"], []],
  ["copilot", "preToolUse", command, ["bash", ".*", "edit|bash", "(?!view).*"], ["*", "", "Bash", "bas", " bash", "edit, bash"]],
  ["copilot", "PreToolUse", command, ["Bash", "bash", " ", "**", "B.*", "Bash*", "x-y|Bash"], ["", "ba.*", "^bash$", "^Ba", "Edit, Bash", "x | Bash"]],
  ["copilot", "PreToolUse", write, ["Write", "create"], ["Edit"]],
  ["copilot", "PermissionRequest", write, ["Edit", "edit", "E.*"], ["Write", "e.*"]],
  ["copilot", "sessionStart", undefined, ["resume"], []],
  ["cursor", "beforeShellExecution", command, ["push", "^git "], ["Shell", "curl|wget"]],
  ["cursor", "beforeReadFile", { read: ".env" }, ["Read", "Read|Write"], ["\\.env$", "Write"]],
  ["cursor", "stop", undefined, ["Stop"], ["completed"]],
  ["agy", "PreToolUse", command, ["run_command", "*"], ["view_file"]],
])("%s on %s for %j runs just the hooks whose matcher fits", (caller, name, action, fitting, others) => {
  const { value } = sample(caller, name, { action });
  expect([undefined, ...fitting, ...others].filter((matcher) => profile(caller).matches(matcher, name, value))).toEqual([undefined, ...fitting]);
});

// biome-ignore format: a table
test.each([
  ["claude", "PreToolUse", "bash", "Bash"],
  ["claude", "PreToolUse", "Bash(git push*)", "Bash"],
  ["claude", "PreToolUse", "Edit(*.ts)", "Edit"],
  ["claude", "PreToolUse", "*Bash", "Bash"],
  ["claude", "PreToolUse", "Wirte", "Write"],
  ["claude", "PreToolUse", "^(edit|write)$", "Edit|Write"],
  ["claude", "PreToolUse", "Edit Write", "Edit|Write"],
  ["claude", "PreToolUse", "run_shell_command", "Bash"],
  ["claude", "PreToolUse", "mcp__memory", "mcp__memory__.*"],
  ["claude", "PreToolUse", "mcp_memory_.*", "mcp__memory__.*"],
  ["claude", "PreToolUse", "**", "*"],
  ["claude", "SessionStart", "Startup", "startup"],
  ["codex", "PreToolUse", "Bash,Edit", "Bash|apply_patch"],
  ["codex", "PreToolUse", "shell", "Bash"],
  ["codex", "PreToolUse", "exec_command", "Bash"],
  ["codex", "PreToolUse", "^(?!Read).*", undefined],
  ["gemini", "BeforeTool", "Edit|Write|MultiEdit", "replace|write_file"],
  ["gemini", "SessionStart", "startup|resume", "startup"],
  ["gemini", "SessionStart", ".*", "*"],
  ["copilot", "preToolUse", "Bash", "bash"],
  ["copilot", "preToolUse", "*", ".*"],
  ["copilot", "PermissionRequest", "Write", "Edit"],
  ["cursor", "afterFileEdit", ".ts$", "Write"],
])("under %s on %s the matcher %j is dead, and %j is not", (caller, name, matcher, suggestion) => {
  expect(deadMatcher(profile(caller), matcher, name)).toEqual({ text: expect.stringContaining(JSON.stringify(matcher)), isCertain: true, suggestion });
  if (suggestion === undefined) return;
  expect(deadMatcher(profile(caller), suggestion, name)).toBeUndefined();
  expect(sample(caller, name, { matcher })).toEqual(sample(caller, name, { matcher: suggestion }));
});

// biome-ignore format: a table
test.each([
  ["claude", "PreToolUse", ["Edit|Write|MultiEdit", "Bash|bash", "Bash|run_shell_command|write_file", "Write|apply_patch", "Read|LS", "Task", "Task(Create|Update)", "mcp__x__y", "mcp__x__.*", "mcp__x__*", "mcp__.*__(a|b)", ".*delete.*", "^(?!Read|Grep).*", "Bash(.*)", "Bash|", "AskUserQuestion"]],
  ["claude", "SubagentStop", ["explore", "my-reviewer"]],
  ["claude", "Stop", ["bash"]],
  ["claude", "PreToolUse", ["LSP", "TaskOutput", "SendUserFile"]],
  ["claude", "Notification", ["agent_needs_input", "agent_completed", "elicitation_url_dialog"]],
  ["codex", "PreToolUse", ["Agent"]],
  ["copilot", "preToolUse", ["rg", "str_replace_editor"]],
  ["copilot", "notification", ["elicitation_dialog", "shell_detached_completed"]],
  ["codex", "PreToolUse", ["Edit|Write|MultiEdit", "Bash|Read", "Bash|shell|exec_command", "view_image"]],
  ["gemini", "BeforeTool", ["write|replace", "mcp_github_.*", "mcp__x__y", "Bash|run_shell_command"]],
  ["copilot", "PreToolUse", ["bash", "Edit|Write|MultiEdit", "github-create_issue"]],
  ["cursor", "beforeShellExecution", ["curl|wget", "bash"]],
  ["generic", "PreToolUse", ["bash"]],
])("under %s on %s sound matchers raise no alarm", (caller, name, matchers) => {
  expect(matchers.filter((matcher) => deadMatcher(profile(caller), matcher, name))).toEqual([]);
});

test.each([
  ["claude", "PreToolUse", "FutureTool", { isCertain: false }],
  ["claude", "PreToolUse", "MultiEdit", { isCertain: false }],
  ["codex", "PreToolUse", "Read", { isCertain: false }],
  ["cursor", "preToolUse", "Bash", { isCertain: false, suggestion: "Shell" }],
  ["claude", "PreToolUse", "Edit|write", { isCertain: true, isPartial: true, suggestion: "Edit|Write" }],
  ["claude", "PreToolUse", "bash|mcp__x__y", { isCertain: true, isPartial: true }],
  ["claude", "PreToolUse", "bash|FutureTool", { isCertain: true, isPartial: true }],
  ["codex", "PreToolUse", "Bash| Edit", { isCertain: true, isPartial: true }],
  ["codex", "PreToolUse", "Bash|WebSearch", { isCertain: false, isPartial: true }],
  ["gemini", "BeforeTool", "write_file|Bash", { isCertain: false, isPartial: true }],
])("under %s on %s the matcher %j is doubtful or partly dead", (caller, name, matcher, expected) => {
  expect(deadMatcher(profile(caller), matcher, name)).toMatchObject(expected);
});

test.each([
  ["claude", "preToolUse", true, "PreToolUse"],
  ["claude", "pre_tool_use", true, "PreToolUse"],
  ["claude", "SesionStart", true, "SessionStart"],
  ["claude", "AfterAgent", true, "Stop"],
  ["claude", "beforeShellExecution", true, "PreToolUse"],
  ["claude", "FutureEvent", false, undefined],
  ["claude", "_Stop", false, undefined],
  ["claude", "constructor", false, undefined],
  ["codex", "PostToolUseFailure", false, undefined],
  ["gemini", "PreToolUse", true, "BeforeTool"],
  ["gemini", "PreCompact", true, "PreCompress"],
  ["copilot", "AgentStop", true, "agentStop"],
  ["cursor", "PreToolUse", false, "preToolUse"],
  ["cursor", "beforeShellExecutoin", true, "beforeShellExecution"],
  ["git", "precommit", true, "pre-commit"],
])("%s has no event %s", (caller, name, isCertain, suggestion) => {
  expect(deadEvent(profile(caller), name)).toEqual({
    text: expect.stringContaining(name),
    isCertain,
    suggestion,
  });
});

test.each(["beforeMCPExecution", "afterMCPExecution"])("Cursor names the server on %s", (name) => {
  expect(sample("cursor", name).value.mcp_server_name).toBe("notes");
});

describe.each(AGENTS)("%s", (name) => {
  const caller = profile(name);

  test("each of its events is alive, and is among those that its name fires", () => {
    for (const event of caller.events) {
      expect(deadEvent(caller, event)).toBeUndefined();
      expect(caller.eventsFor({ event })).toContain(event);
    }
  });

  test("a sample fits its matcher, unless that is reported", () => {
    const word = fc.constantFrom(
      ..."Bash bash Edit Write view shell Read Future mcp__a__b mcp__.* startup resume Web.* * (".split(" "),
    );
    const matchers = fc
      .tuple(fc.array(word, { minLength: 1, maxLength: 3 }), fc.constantFrom("|", ",", " | "), fc.boolean())
      .map(([words, bar, isAnchored]) => (isAnchored ? `^(${words.join(bar)})$` : words.join(bar)));
    const property = fc.property(fc.constantFrom(...caller.events), matchers, (event, matcher) => {
      const { value } = sample(name, event, { matcher });
      return caller.matches(matcher, event, value) || deadMatcher(caller, matcher, event) !== undefined;
    });
    fc.assert(property, { seed: 12, numRuns: 200 });
  });
});

test.for([
  ["claude", ["PostToolUse"]],
  ["codex", ["PostToolUse"]],
  ["gemini", ["AfterTool"]],
  ["copilot", ["postToolUse", "PostToolUse"]],
  ["cursor", ["postToolUse", "afterShellExecution"]],
  ["agy", ["PostToolUse"]],
])("after a command, %s fires %j", ([name, events]) => {
  expect(eventsAfter(profile(name).catalog, command)).toEqual(events);
});
