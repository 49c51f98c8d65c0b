import { valueAt } from "../../support/json.js";
import { choice, object } from "../../support/schema.js";
import { ALLOW, buriesAnswer, DENY, decisionOf, ignored, misfitOf, NOT_JSON, objectIn } from "../answers.js";
import type { Answer, Reply } from "../conduct.js";

const TOOL_EVENTS = ["preToolUse", "PreToolUse"];
const PERMISSION_EVENTS = ["permissionRequest", "PermissionRequest"];
const STOP_EVENTS = ["agentStop", "Stop", "subagentStop", "SubagentStop"];
const ANSWER = object({
  permissionDecision: choice("allow", "deny", "ask"),
  behavior: choice("allow", "deny"),
});

export async function readCopilotAnswer(event: string, { exitStatus, stdout }: Reply): Promise<Answer> {
  if (exitStatus !== 0) {
    return TOOL_EVENTS.includes(event) || (exitStatus === 2 && PERMISSION_EVENTS.includes(event))
      ? DENY
      : ALLOW;
  }
  const text = withoutProgressLines(stdout).trim();
  const answer = objectIn(text);
  if (answer === undefined) return text.startsWith("{") || buriesAnswer(text) ? ignored(NOT_JSON) : ALLOW;
  const misfit = await misfitOf(ANSWER, answer);
  if (misfit !== undefined) return ignored(misfit);
  if (TOOL_EVENTS.includes(event)) {
    return {
      decision: decisionOf(
        answer.permissionDecision ?? valueAt(answer, ["hookSpecificOutput", "permissionDecision"]),
      ),
    };
  }
  if (PERMISSION_EVENTS.includes(event)) return { decision: decisionOf(answer.behavior) };
  return STOP_EVENTS.includes(event) && answer.decision === "block" ? DENY : ALLOW;
}

function withoutProgressLines(stdout: string): string {
  const isProgress = (line: string): boolean =>
    line.includes('"progress"') && objectIn(line)?.type === "progress";
  return stdout
    .split("\n")
    .filter((line) => !isProgress(line))
    .join("\n");
}
