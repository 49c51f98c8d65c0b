// What a hook can do on each event.
import {
  BLOCK_SPELLING,
  CONTEXT_FIELD,
  NEW_INPUT,
  permissionFields,
  spelt,
  speltFor,
  WHY,
} from "../spellings.js";
import type { Spellings } from "../unheard.js";

export const TURN_END_EVENTS = ["Stop", "SubagentStop"];
/** Exit 2 blocks here. */
export const BLOCKABLE_EVENTS = [
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "UserPromptSubmit",
  ...TURN_END_EVENTS,
];
/** Only `continue: false` stops these. */
export const HALTABLE_EVENTS = ["SessionStart", "PreCompact", "PostCompact"];
/** Plain stdout is context here. */
export const PROSE_EVENTS = ["UserPromptSubmit", "SessionStart", "SubagentStart"];

export function codexSpellings(event: string): Spellings {
  const takesContext = ["PreToolUse", "PostToolUse", ...PROSE_EVENTS].includes(event);
  const context = takesContext ? speltFor(event, CONTEXT_FIELD) : undefined;
  if (event === "PreToolUse") {
    const input = speltFor(event, { permissionDecision: "allow", updatedInput: NEW_INPUT });
    return { deny: speltFor(event, permissionFields("deny")), context, input };
  }
  if (event === "PermissionRequest")
    return { deny: speltFor(event, { decision: { behavior: "deny", message: WHY } }) };
  if (HALTABLE_EVENTS.includes(event)) return { deny: spelt({ continue: false, stopReason: WHY }), context };
  return { deny: BLOCKABLE_EVENTS.includes(event) ? BLOCK_SPELLING : undefined, context };
}
