import { mismatchOf } from "../../support/mismatch.js";
import { choice, object } from "../../support/schema.js";
import { ALLOW, DENY, decisionOf, ignored, NOT_JSON, objectIn } from "../answers.js";
import type { Answer, Reply } from "../conduct.js";

const DECISIONS = ["allow", "auto_approve", "deny", "ask", "force_ask", "deny_unless_prior_grant"];
const TOOL_ANSWER = object({ decision: choice(...DECISIONS) }, ["decision"]);

/** Only JSON decides: the documentation gives exit statuses no meaning. */
export async function readAgyAnswer(event: string, { exitStatus, stdout }: Reply): Promise<Answer> {
  if (exitStatus !== 0 || stdout.trim() === "") return ALLOW;
  const answer = objectIn(stdout);
  if (event !== "PreToolUse") {
    if (answer === undefined) return ignored(NOT_JSON);
    return event === "Stop" && answer.decision === "continue" ? DENY : ALLOW;
  }
  // Its users report that an answer without a decision refuses the tool.
  if (answer === undefined) return { ...DENY, rejection: NOT_JSON };
  const violation = await mismatchOf(TOOL_ANSWER, answer);
  if (violation !== undefined) return { ...DENY, rejection: `in its answer, ${violation}` };
  return answer.decision === "deny_unless_prior_grant" ? DENY : { decision: decisionOf(answer.decision) };
}
