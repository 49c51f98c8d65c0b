import { entryOf } from "../../events/catalog.js";
import { type JsonObject, valueAt } from "../../support/json.js";
import { BOOLEAN, choice, OBJECT, object, type Properties, STRING } from "../../support/schema.js";
import {
  ALLOW,
  BURIED,
  buriesAnswer,
  DENY,
  decisionOf,
  ignored,
  misfitOf,
  NOT_JSON,
  objectIn,
  objectLinesOf,
  rejected,
} from "../answers.js";
import type { Answer, Reply } from "../conduct.js";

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
  "MessageDisplay",
  "PostModelSwitch",
  "DirectoryAdded",
  "statusLine",
];
const PERMISSION_EVENTS = ["PreToolUse", "PreModelSwitch"];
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
  const text = stdout.trim();
  if (!text.startsWith("{")) return buriesAnswer(text) ? ignored(BURIED) : ALLOW;
  // After the marker the hook runs in the background, and what it says decides nothing.
  if (objectIn(text.split("\n", 1)[0] ?? "")?.async === true) return ALLOW;
  const answer = objectIn(text);
  if (answer === undefined) {
    if (isLog(text)) return ALLOW;
    return text.endsWith("}") ? rejected(NOT_JSON) : ignored(`${NOT_JSON}, so it is taken for plain text`);
  }
  const misfit = await misfitOf(object(answerKeys(event)), answer);
  return misfit === undefined ? { decision: decisionIn(event, answer) } : rejected(misfit);
}

/** Lines of JSON count as plain text as long as none of them is an answer. */
function isLog(text: string): boolean {
  const keys = Object.keys(answerKeys(""));
  return objectLinesOf(text)?.every((line) => !keys.some((key) => Object.hasOwn(line, key))) ?? false;
}

function answerKeys(event: string): Properties {
  const specific = {
    hookEventName: choice(event),
    additionalContext: STRING,
    ...entryOf(SPECIFIC_KEYS, event),
  };
  return {
    continue: BOOLEAN,
    suppressOutput: BOOLEAN,
    stopReason: STRING,
    decision: choice("approve", "block"),
    reason: STRING,
    systemMessage: STRING,
    hookSpecificOutput: object(specific, ["hookEventName"]),
  };
}

function decisionIn(event: string, answer: JsonObject): Answer["decision"] {
  const specific = answer.hookSpecificOutput;
  if (STOP_EVENTS.includes(event)) {
    // Added context makes the agent go on, as a block does.
    const goesOn = answer.decision === "block" || Boolean(valueAt(specific, ["additionalContext"]));
    return goesOn && answer.continue !== false ? "deny" : "allow";
  }
  // Before a tool, this ends the turn only after the tool has run.
  if (answer.continue === false && event !== "PreToolUse") return "deny";
  if (event === "PermissionRequest") return decisionOf(valueAt(specific, ["decision", "behavior"]));
  const permission = PERMISSION_EVENTS.includes(event)
    ? valueAt(specific, ["permissionDecision"])
    : undefined;
  return decisionOf(answer.decision === "block" ? "block" : permission);
}
