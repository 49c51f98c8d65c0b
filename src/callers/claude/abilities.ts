// What a hook can do on each event.
import { BLOCK_SPELLING, CONTEXT_FIELD, NEW_INPUT, permissionFields, speltFor, WHY } from "../spellings.js";
import type { Spellings } from "../unheard.js";

export const FREE_TEXT_EVENTS = ["statusLine", "WorktreeCreate"];
/** Nothing is left to stop, whatever the hook says. */
export const UNBLOCKABLE_EVENTS = [
  ...["SessionStart", "SessionEnd", "Setup", "SubagentStart", "Notification", "PostCompact", "StopFailure"],
  ...["PermissionDenied", "InstructionsLoaded", "CwdChanged", "FileChanged", "WorktreeRemove", "Interrupt"],
  ...["MessageDisplay", "PostModelSwitch", "DirectoryAdded", "statusLine"],
];
export const ASKING_EVENTS = ["PreToolUse", "PreModelSwitch", "PreSkillShellCommand"];
export const ENDING_EVENTS = ["Stop", "SubagentStop"];
/** Plain stdout is context here. */
export const PLAIN_CONTEXT_EVENTS = ["UserPromptSubmit", "UserPromptExpansion", "SessionStart"];
export const CONTEXT_EVENTS = [
  ...["PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "Setup", "SubagentStart"],
  ...["Notification", "PostModelSwitch", ...PLAIN_CONTEXT_EVENTS, ...ENDING_EVENTS],
];

export function claudeSpellings(event: string): Spellings {
  const context = CONTEXT_EVENTS.includes(event) ? speltFor(event, CONTEXT_FIELD) : undefined;
  if (UNBLOCKABLE_EVENTS.includes(event)) return { context };
  if (FREE_TEXT_EVENTS.includes(event)) return { deny: "exit 1" };
  if (event === "PermissionRequest") {
    return {
      deny: speltFor(event, { decision: { behavior: "deny", message: WHY } }),
      input: speltFor(event, { decision: { behavior: "allow", updatedInput: NEW_INPUT } }),
    };
  }
  if (!ASKING_EVENTS.includes(event)) return { deny: BLOCK_SPELLING, context };
  return {
    deny: speltFor(event, permissionFields("deny")),
    ask: speltFor(event, permissionFields("ask")),
    context,
    input: event === "PreToolUse" ? speltFor(event, { updatedInput: NEW_INPUT }) : undefined,
  };
}
