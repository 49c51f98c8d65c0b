import { type JsonObject, valueAt } from "../../event/json.js";
import { ALLOW, DENY, decisionOf, ignored, misfitOf, NOT_JSON, objectIn, rejected } from "../agent/answer.js";
import { entryOf } from "../agent/catalog.js";
import { BOOLEAN, choice, OBJECT, object, type Properties, type Schema, STRING } from "../agent/schema.js";
import type { Answer, Reply } from "../types.js";

const FREE_TEXT_EVENTS = ["statusLine", "WorktreeCreate"];
/** Nothing is left to stop, whatever the hook says. */
const UNBLOCKABLE_EVENTS = [
  "SessionStart",
  "SessionEnd",
  "Setup",
  "SubagentStart",
  "Notification",
  "PostCompact",
  "StopFailure",
  "PermissionDenied",
  "InstructionsLoaded",
  "CwdChanged",
  "FileChanged",
  "WorktreeRemove",
  "statusLine",
];
const STOP_EVENTS = ["Stop", "SubagentStop"];

const SPECIFIC_KEYS: Readonly<Record<string, Properties>> = {
  PreToolUse: {
    permissionDecision: choice("allow", "deny", "ask", "defer"),
    permissionDecisionReason: STRING,
    updatedInput: OBJECT,
  },
  PermissionRequest: { decision: object({ behavior: choice("allow", "deny") }, ["behavior"]) },
};

export async function readClaudeAnswer(event: string, reply: Reply): Promise<Answer> {
  const answer = await answerOf(event, reply);
  return UNBLOCKABLE_EVENTS.includes(event) ? { ...answer, decision: "allow" } : answer;
}

async function answerOf(event: string, { exitStatus, stdout }: Reply): Promise<Answer> {
  if (exitStatus === 2) return DENY;
  if (FREE_TEXT_EVENTS.includes(event)) return exitStatus === 0 ? ALLOW : DENY;
  const text = withoutAsyncMarker(stdout.trim());
  if (!text.startsWith("{")) return ALLOW;
  const answer = objectIn(text);
  if (answer === undefined) return text.endsWith("}") ? rejected(NOT_JSON) : ignored(NOT_JSON);
  const misfit = await misfitOf(answerSchema(event), answer);
  return misfit === undefined ? { decision: decisionIn(event, answer) } : rejected(misfit);
}

function withoutAsyncMarker(text: string): string {
  const [first = ""] = text.split("\n", 1);
  return objectIn(first)?.async === true ? text.slice(first.length).trim() : text;
}

function answerSchema(event: string): Schema {
  const specific = {
    hookEventName: choice(event),
    additionalContext: STRING,
    ...entryOf(SPECIFIC_KEYS, event),
  };
  return object({
    continue: BOOLEAN,
    suppressOutput: BOOLEAN,
    stopReason: STRING,
    decision: choice("approve", "block"),
    reason: STRING,
    systemMessage: STRING,
    hookSpecificOutput: object(specific, ["hookEventName"]),
  });
}

function decisionIn(event: string, answer: JsonObject): Answer["decision"] {
  // On a stop, ending the turn is what was about to happen anyway.
  if (answer.continue === false) return STOP_EVENTS.includes(event) ? "allow" : "deny";
  const specific = answer.hookSpecificOutput;
  if (event === "PermissionRequest") return decisionOf(valueAt(specific, ["decision", "behavior"]));
  const permission = event === "PreToolUse" ? valueAt(specific, ["permissionDecision"]) : undefined;
  return decisionOf(answer.decision === "block" ? "block" : permission);
}
