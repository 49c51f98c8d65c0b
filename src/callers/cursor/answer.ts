import { choice, object } from "../../support/schema.js";
import { ALLOW, DENY, decisionOf, ignored, misfitOf, NOT_JSON, objectIn } from "../answers.js";
import type { Answer, Reply } from "../conduct.js";

const PERMISSION_EVENTS = [
  "preToolUse",
  "beforeShellExecution",
  "beforeMCPExecution",
  "beforeReadFile",
  "beforeTabFileRead",
  "subagentStart",
];
const ASKING_EVENTS = ["beforeShellExecution", "beforeMCPExecution"];
const STOP_EVENTS = ["stop", "subagentStop"];
const PERMISSION_ANSWER = object({ permission: choice("allow", "deny", "ask") });

export async function readCursorAnswer(event: string, { exitStatus, stdout }: Reply): Promise<Answer> {
  const asksPermission = PERMISSION_EVENTS.includes(event);
  if (exitStatus === 2 && (asksPermission || event === "beforeSubmitPrompt")) return DENY;
  if (exitStatus !== 0 || stdout.trim() === "") return ALLOW;
  const answer = objectIn(stdout);
  if (asksPermission) {
    const rejection = answer === undefined ? NOT_JSON : await misfitOf(PERMISSION_ANSWER, answer);
    if (rejection !== undefined) return { ...DENY, rejection };
    if (answer?.permission !== "ask" || ASKING_EVENTS.includes(event))
      return { decision: decisionOf(answer?.permission) };
    return event === "subagentStart" ? DENY : ALLOW;
  }
  if (answer === undefined) return stdout.trimStart().startsWith("{") ? ignored(NOT_JSON) : ALLOW;
  if (STOP_EVENTS.includes(event)) return answer.followup_message ? DENY : ALLOW;
  return event === "beforeSubmitPrompt" && answer.continue === false ? DENY : ALLOW;
}
