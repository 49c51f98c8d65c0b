import { expect, test } from "vitest";
import { profile } from "./support.js";

const specific = (hookEventName, fields) => ({ hookSpecificOutput: { hookEventName, ...fields } });
const DENIAL = specific("PreToolUse", { permissionDecision: "deny", permissionDecisionReason: "no" });
const BLOCK = { decision: "block", reason: "no" };

// The verdict is the decision, then "rejected" for an error or "ignored" for an answer that is lost unseen.
test.each([
  ["claude", "PreToolUse", 2, "", "", "deny"],
  ["claude", "PreToolUse", 1, "", "oops", "allow"],
  ["claude", "PreToolUse", 1, DENIAL, "", "deny"],
  ["claude", "PreToolUse", 0, specific("PreToolUse", { permissionDecision: "ask" }), "", "ask"],
  ["claude", "PreToolUse", 0, { continue: false }, "", "allow ignored"],
  ["claude", "PreToolUse", 0, { decision: "deny" }, "", "allow rejected"],
  ["claude", "PreToolUse", 0, `note\n${JSON.stringify(DENIAL)}`, "", "allow ignored"],
  ["claude", "PreToolUse", 0, '{"level":1}\n{"level":2}', "", "allow"],
  ["claude", "PostToolUse", 0, DENIAL, "", "allow rejected"],
  [
    "claude",
    "PermissionRequest",
    0,
    specific("PermissionRequest", { decision: { behavior: "deny" } }),
    "",
    "deny",
  ],
  ["claude", "UserPromptSubmit", 0, { continue: false }, "", "deny"],
  ["claude", "Stop", 0, BLOCK, "", "deny"],
  ["claude", "Stop", 0, "{oops}", "", "allow rejected"],
  ["claude", "SessionStart", 2, "", "no", "allow"],
  ["claude", "statusLine", 0, "{main}", "", "allow"],
  ["codex", "PreToolUse", 2, "", "no", "deny"],
  ["codex", "PreToolUse", 2, "no", "", "allow rejected"],
  ["codex", "PreToolUse", 1, DENIAL, "", "allow"],
  ["codex", "PreToolUse", 0, { ...BLOCK, extra: 1 }, "", "allow rejected"],
  [
    "codex",
    "PreToolUse",
    0,
    specific("PreToolUse", { permissionDecision: "allow", updatedInput: { command: "ls" } }),
    "",
    "allow",
  ],
  ["codex", "SessionStart", 0, "[notes] ready", "", "allow rejected"],
  ["codex", "SessionStart", 0, "ready", "", "allow"],
  ["codex", "Stop", 0, "done", "", "allow rejected"],
  ["codex", "Stop", 0, "", "", "allow"],
  ["codex", "SessionEnd", 0, "{oops", "", "allow"],
  ["gemini", "BeforeTool", 127, "", "not found", "deny"],
  ["gemini", "BeforeTool", 1, "", "oops", "allow"],
  ["gemini", "BeforeTool", 2, "{}", "no", "allow"],
  ["gemini", "BeforeTool", 2, "", "", "allow ignored"],
  ["gemini", "BeforeTool", 0, "", '{"decision":"deny"}', "deny"],
  ["gemini", "BeforeTool", 0, DENIAL, "", "allow ignored"],
  ["gemini", "SessionStart", 2, "", "no", "allow"],
  ["cursor", "beforeShellExecution", 0, { permission: "ask" }, "", "ask"],
  ["cursor", "preToolUse", 0, { permission: "ask" }, "", "allow ignored"],
  ["cursor", "beforeReadFile", 0, "fine", "", "deny rejected"],
  ["cursor", "afterFileEdit", 0, "formatted", "", "allow"],
  ["cursor", "beforeSubmitPrompt", 0, { continue: false }, "", "deny"],
  ["copilot", "preToolUse", 1, "", "", "deny"],
  ["copilot", "postToolUse", 2, "", "no", "allow"],
  ["copilot", "preToolUse", 0, '{"type":"progress"}\n{\n"permissionDecision":"deny"}', "", "deny"],
  ["copilot", "preToolUse", 0, "{}\n{}", "", "allow ignored"],
  ["copilot", "agentStop", 0, BLOCK, "", "deny"],
  ["agy", "PreToolUse", 0, { decision: "force_ask" }, "", "ask"],
  ["agy", "PreToolUse", 0, { decision: "auto_approve" }, "", "allow"],
  ["agy", "PreToolUse", 0, {}, "", "deny rejected"],
  ["agy", "Stop", 0, { decision: "continue" }, "", "deny"],
  ["git", "pre-push", 1, "", "", "deny"],
  ["git", "post-receive", 1, "", "", "allow"],
  ["git", "pre-push", 0, "{oops}", "", "allow"],
  ["generic", "PreToolUse", 2, "", "", "deny"],
  ["generic", "PreToolUse", 1, "text", "", "allow"],
  ["generic", "PreToolUse", 0, DENIAL, "", "deny"],
  ["generic", "PreToolUse", 0, { permission: "deny" }, "", "deny"],
  ["generic", "PreToolUse", 0, { decision: "deny" }, "", "deny"],
  ["generic", "PreToolUse", 0, { permissionDecision: "ask" }, "", "ask"],
  ["generic", "PreToolUse", 0, '{"level":1}\n{"decision":"block"}', "", "deny"],
  ["generic", "PreToolUse", 0, '{"decision": block}', "", "allow rejected"],
])("%s %s: exit %i with %j and %j is %s", async (caller, event, exitStatus, output, stderr, verdict) => {
  const stdout = typeof output === "string" ? output : JSON.stringify(output);
  const { decision, rejection, tolerated } = await profile(caller).readAnswer(event, {
    exitStatus,
    stdout,
    stderr,
  });
  expect(rejection === undefined ? decision : `${decision} ${tolerated ? "ignored" : "rejected"}`).toBe(
    verdict,
  );
});

test("a rejection names the key and what it may be", async () => {
  const stdout = JSON.stringify(specific("PreToolUse", { permissionDecision: "no" }));
  const { rejection } = await profile("codex").readAnswer("PreToolUse", {
    exitStatus: 0,
    stdout,
    stderr: "",
  });
  expect(rejection).toBe(
    'in its answer, "hookSpecificOutput.permissionDecision" must be one of allow, deny, ask, not "no"',
  );
});
