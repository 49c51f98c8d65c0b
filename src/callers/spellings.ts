// The lines of JSON that several agents share.
import type { JsonObject } from "../support/json.js";

export const WHY = "REASON";
export const spelt = (answer: JsonObject): string => JSON.stringify(answer);
export const speltFor = (hookEventName: string, fields: JsonObject): string =>
  spelt({ hookSpecificOutput: { hookEventName, ...fields } });

export const BLOCK_SPELLING = spelt({ decision: "block", reason: WHY });
export const CONTEXT_FIELD = { additionalContext: "TEXT" };
export const NEW_INPUT = { command: "COMMAND" };
export const permissionFields = (permissionDecision: string): JsonObject => ({
  permissionDecision,
  permissionDecisionReason: WHY,
});
