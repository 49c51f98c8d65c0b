// What a hook can do on each event, in either spelling of its name.
import { entryOf } from "../../events/catalog.js";
import { BLOCK_SPELLING, CONTEXT_FIELD, NEW_INPUT, permissionFields, spelt, WHY } from "../spellings.js";
import type { Spellings } from "../unheard.js";

export type Step = "tool" | "permission" | "prompt" | "result" | "stop" | "context";

const STEPS: Readonly<Record<string, Step>> = {
  preToolUse: "tool",
  permissionRequest: "permission",
  userPromptSubmitted: "prompt",
  userPromptSubmit: "prompt",
  postToolUse: "result",
  agentStop: "stop",
  stop: "stop",
  subagentStop: "stop",
  sessionStart: "context",
  subagentStart: "context",
  postToolUseFailure: "context",
  notification: "context",
};
const context = spelt(CONTEXT_FIELD);
const SPELLINGS: Readonly<Record<Step, Spellings>> = {
  tool: {
    deny: spelt(permissionFields("deny")),
    ask: spelt(permissionFields("ask")),
    context,
    input: spelt({ modifiedArgs: NEW_INPUT }),
  },
  permission: { deny: spelt({ behavior: "deny", message: WHY }) },
  prompt: { deny: BLOCK_SPELLING, context },
  result: { deny: BLOCK_SPELLING, context },
  stop: { deny: BLOCK_SPELLING },
  context: { context },
};

export const stepOf = (event: string): Step | undefined =>
  entryOf(STEPS, event.charAt(0).toLowerCase() + event.slice(1));

export const copilotSpellings = (event: string): Spellings => entryOf(SPELLINGS, stepOf(event) ?? "") ?? {};
