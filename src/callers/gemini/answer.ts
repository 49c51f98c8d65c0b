import { isJsonObject, tryParseJson, valueAt } from "../../support/json.js";
import { choice, object } from "../../support/schema.js";
import { ALLOW, buriesAnswer, DENY, decisionOf, ignored, misfitOf, NOT_JSON } from "../answers.js";
import type { Answer, Reply } from "../conduct.js";

const UNBLOCKABLE_EVENTS = [
  "SessionStart",
  "SessionEnd",
  "PreCompress",
  "Notification",
  "BeforeToolSelection",
];
const ANSWER = object({ decision: choice("allow", "approve", "deny", "block", "ask", null) });

export async function readGeminiAnswer(event: string, reply: Reply): Promise<Answer> {
  const answer = await answerOf(event, reply);
  return UNBLOCKABLE_EVENTS.includes(event) ? { ...answer, decision: "allow" } : answer;
}

/** JSON decides, whatever the exit status, and stderr is read when stdout is empty. */
async function answerOf(event: string, { exitStatus, stdout, stderr }: Reply): Promise<Answer> {
  const text = stdout.trim() || stderr.trim();
  if (text === "")
    return exitStatus === 2 ? ignored("it exits 2 and prints nothing, which does not block") : ALLOW;
  const parsed = tryParseJson(text);
  const answer = typeof parsed === "string" ? tryParseJson(parsed) : parsed;
  if (!isJsonObject(answer)) {
    if ((exitStatus ?? 0) > 1) return DENY;
    const meantAsJson = stdout.trimStart().startsWith("{") || buriesAnswer(stdout);
    return meantAsJson ? ignored(`${NOT_JSON}, so it is shown as a message`) : ALLOW;
  }
  if (
    valueAt(answer, ["hookSpecificOutput", "permissionDecision"]) === "deny" &&
    answer.decision === undefined
  ) {
    return ignored('it denies with Claude Code\'s "permissionDecision", where "decision" is read');
  }
  if (answer.continue === false) return event === "AfterAgent" ? ALLOW : DENY;
  const misfit = await misfitOf(ANSWER, answer);
  if (misfit !== undefined) return ignored(misfit);
  const decision = decisionOf(answer.decision);
  return decision === "ask" && event !== "BeforeTool" ? ALLOW : { decision };
}
