import {
  ANY,
  BOOLEAN,
  choice,
  closed,
  orNull,
  type Properties,
  type Schema,
  STRING,
} from "../../support/schema.js";
import { codexCatalog } from "./catalog.js";

// Codex refuses keys that it does not know, and takes null for a key that is optional.
const TEXT = orNull(STRING);
const UNIVERSAL = { continue: BOOLEAN, stopReason: TEXT, suppressOutput: BOOLEAN, systemMessage: TEXT };
const BLOCK = { decision: orNull(choice("block")), reason: TEXT };
// It takes the name of any of its events, not only that of the one in hand.
const EVENT_NAME = choice(...Object.keys(codexCatalog.events));
const CONTEXT = { additionalContext: TEXT };

function specific(properties: Properties): Properties {
  return {
    hookSpecificOutput: orNull(closed({ hookEventName: EVENT_NAME, ...properties }, ["hookEventName"])),
  };
}

export const ANSWER_SCHEMAS: Readonly<Record<string, Schema>> = {
  PreToolUse: closed({
    ...UNIVERSAL,
    decision: orNull(choice("approve", "block")),
    reason: TEXT,
    ...specific({
      ...CONTEXT,
      permissionDecision: orNull(choice("allow", "deny", "ask")),
      permissionDecisionReason: TEXT,
      updatedInput: ANY,
    }),
  }),
  PermissionRequest: closed({
    ...UNIVERSAL,
    ...specific({
      decision: orNull(
        closed(
          {
            behavior: choice("allow", "deny"),
            message: TEXT,
            updatedInput: ANY,
            updatedPermissions: ANY,
            interrupt: BOOLEAN,
          },
          ["behavior"],
        ),
      ),
    }),
  }),
  PostToolUse: closed({ ...UNIVERSAL, ...BLOCK, ...specific({ ...CONTEXT, updatedMCPToolOutput: ANY }) }),
  UserPromptSubmit: closed({ ...UNIVERSAL, ...BLOCK, ...specific(CONTEXT) }),
  Stop: closed({ ...UNIVERSAL, ...BLOCK }),
  SubagentStop: closed({ ...UNIVERSAL, ...BLOCK }),
  SessionStart: closed({ ...UNIVERSAL, ...specific(CONTEXT) }),
  SubagentStart: closed({ ...UNIVERSAL, ...specific(CONTEXT) }),
  PreCompact: closed(UNIVERSAL),
  PostCompact: closed(UNIVERSAL),
  Interrupt: closed({ systemMessage: TEXT }),
};
