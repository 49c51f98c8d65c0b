import { entryOf } from "../../events/catalog.js";
import { isJsonObject, type Json, type JsonObject, valueAt } from "../../support/json.js";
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
  rejected,
} from "../answers.js";
import type { Answer, Reply } from "../conduct.js";
import { ANSWER_SCHEMAS } from "./answer-schemas.js";

const STOP_EVENTS = ["Stop", "SubagentStop"];
const JSON_ONLY_EVENTS = [...STOP_EVENTS, "Interrupt"];
const BLOCKABLE_EVENTS = [
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "UserPromptSubmit",
  ...STOP_EVENTS,
];
/** Keys that parse, and then fail the hook if they ask for anything. */
const UNSUPPORTED_KEYS: Readonly<Record<string, readonly string[]>> = {
  PreToolUse: ["continue", "stopReason", "suppressOutput"],
  PermissionRequest: [
    "continue",
    "stopReason",
    "suppressOutput",
    "hookSpecificOutput.decision.updatedInput",
    "hookSpecificOutput.decision.updatedPermissions",
    "hookSpecificOutput.decision.interrupt",
  ],
  PostToolUse: ["suppressOutput", "hookSpecificOutput.updatedMCPToolOutput"],
};

export async function readCodexAnswer(event: string, { exitStatus, stdout, stderr }: Reply): Promise<Answer> {
  if (exitStatus === 2 && BLOCKABLE_EVENTS.includes(event)) {
    return hasText(stderr) ? DENY : rejected("it exits 2 with no reason on stderr, which does not block");
  }
  const schema = entryOf(ANSWER_SCHEMAS, event);
  const text = stdout.trim();
  if (exitStatus !== 0 || text === "" || schema === undefined) return ALLOW;
  if (stdout.startsWith("\ufeff") && !JSON_ONLY_EVENTS.includes(event)) {
    return text.startsWith("{")
      ? ignored("its JSON comes after a byte-order mark, so it is taken for plain text")
      : ALLOW;
  }
  const answer = stdout.startsWith("\ufeff") ? undefined : objectIn(text);
  if (answer === undefined) {
    if (text.startsWith("["))
      return rejected("its stdout starts with [, so it is taken for JSON, and is no JSON object");
    if (text.startsWith("{") || JSON_ONLY_EVENTS.includes(event)) return rejected(NOT_JSON);
    return buriesAnswer(text) ? ignored(BURIED) : ALLOW;
  }
  const misfit = (await misfitOf(schema, answer)) ?? unsupportedKeyIn(event, answer);
  if (misfit !== undefined) return rejected(misfit);
  if (event === "PreToolUse") return preToolUseAnswer(answer);
  if (answer.continue === false)
    return STOP_EVENTS.includes(event) || event === "SubagentStart" ? ALLOW : DENY;
  if (answer.decision === "block") return blockWith(answer.reason, "reason");
  if (event === "PostToolUse" && isSet(answer.reason))
    return rejected('its answer has a "reason" and no "decision"');
  return { decision: decisionOf(valueAt(answer, ["hookSpecificOutput", "decision", "behavior"])) };
}

function unsupportedKeyIn(event: string, answer: JsonObject): string | undefined {
  const key = entryOf(UNSUPPORTED_KEYS, event)?.find((path) => {
    const value = valueAt(answer, path.split("."));
    return path === "continue" ? value === false : isSet(value) && value !== false;
  });
  return key && `its answer sets "${key}", which is not supported on ${event}`;
}

function preToolUseAnswer({ decision, reason, hookSpecificOutput }: JsonObject): Answer {
  const { permissionDecision, permissionDecisionReason, updatedInput } = isJsonObject(hookSpecificOutput)
    ? hookSpecificOutput
    : ({} as JsonObject);
  if (isSet(updatedInput)) {
    return permissionDecision === "allow"
      ? ALLOW
      : rejected('its "updatedInput" comes without the "permissionDecision" "allow"');
  }
  if (permissionDecision === "deny") return blockWith(permissionDecisionReason, "permissionDecisionReason");
  if (permissionDecision === "allow")
    return rejected('the "permissionDecision" "allow" is supported only with "updatedInput"');
  if (permissionDecision === "ask") return rejected('the "permissionDecision" "ask" is not supported');
  if (isSet(permissionDecisionReason))
    return rejected('its answer has a "permissionDecisionReason" and no "permissionDecision"');
  if (decision === "block") return blockWith(reason, "reason");
  if (decision === "approve") return rejected('the "decision" "approve" is not supported');
  return isSet(reason) ? rejected('its answer has a "reason" and no "decision"') : ALLOW;
}

function blockWith(reason: Json | undefined, key: string): Answer {
  return hasText(reason) ? DENY : rejected(`its answer blocks without a "${key}"`);
}

const isSet = (value: Json | undefined): boolean => value !== undefined && value !== null;
const hasText = (value: Json | undefined): boolean => typeof value === "string" && value.trim() !== "";
