import { type Catalog, entryOf } from "../../events/catalog.js";
import type { EventRequest, SampleEvent } from "../../events/event.js";
import { sampleFrom } from "../../events/sample.js";
import { isJsonObject, type JsonObject, valueAt } from "../../support/json.js";
import { agyCatalog } from "../agy/catalog.js";
import { ALLOW, DENY, decisionOf, NOT_JSON, objectIn, objectLinesOf, rejected } from "../answers.js";
import type { Answer, Caller, Reply } from "../caller.js";
import { claudeCatalog } from "../claude/catalog.js";
import { copilotCatalog } from "../copilot/catalog.js";
import { cursorCatalog } from "../cursor/catalog.js";
import { CALLERS } from "../index.js";

const DEFAULT_EVENT = "PostToolUse";
/** The names that an event gets when nobody has named it. */
const STAND_IN_EVENTS = [DEFAULT_EVENT, "PreToolUse"];
const CATALOGS = CALLERS.flatMap(({ catalog }) => catalog ?? []);
/** A key that gives away the event, where the user's payload does not name it. */
const TELLING_KEYS: readonly [key: string, catalog: Catalog, event: string][] = [
  ["tool_response", claudeCatalog, "PostToolUse"],
  ["toolResult", copilotCatalog, "postToolUse"],
  ["toolArgs", copilotCatalog, "preToolUse"],
  ["toolCall", agyCatalog, "PreToolUse"],
  ["prompt", claudeCatalog, "UserPromptSubmit"],
  ["command", cursorCatalog, "beforeShellExecution"],
];
/** Where `continue: false` refuses nothing: the tool still runs, or the agent was stopping anyway. */
const UNHALTED_EVENTS = ["PreToolUse", "Stop", "SubagentStop"];
const DECISION_PATHS = [
  ["hookSpecificOutput", "permissionDecision"],
  ["hookSpecificOutput", "decision", "behavior"],
  ["permissionDecision"],
  ["permission"],
  ["decision"],
  ["behavior"],
];
const ANSWER_KEYS = ["continue", "systemMessage", ...DECISION_PATHS.map(([key]) => key ?? "")];

/** No caller in particular: what the agents have in common. */
export const generic: Caller = {
  name: "generic",
  title: "an agent",
  stdin: "unknown",
  finalNewline: false,
  shell: "sh",
  events: [...new Set(CATALOGS.flatMap((catalog) => Object.keys(catalog.events)))],
  defaultEvent: DEFAULT_EVENT,
  sample,
  checkEvent: async () => undefined,
  variables: (place) => ({ CLAUDE_PROJECT_DIR: place.project }),
  readAnswer: async (event, reply) => answerOf(event, reply),
  warnings: ["blocked-writer", "bad-output"],
  isMeasured: false,
  standsFor: CALLERS.filter(({ isMeasured, sendsLines }) => isMeasured && !sendsLines),
  guardEvent: "PreToolUse",
};

/** The event of the first agent that has one like it. */
function sample(request: EventRequest): SampleEvent {
  const given: JsonObject = isJsonObject(request.given) ? request.given : {};
  const named = typeof given.hook_event_name === "string" ? given.hook_event_name : undefined;
  const isToolCall =
    ["tool_name", "tool_input"].some((key) => Object.hasOwn(given, key)) && !given.tool_response;
  if (named === undefined && STAND_IN_EVENTS.includes(request.name) && request.given && !isToolCall) {
    const [, catalog, name] = TELLING_KEYS.find(([key]) => Object.hasOwn(given, key)) ?? [];
    if (catalog !== undefined && name !== undefined) return sampleFrom(catalog, { ...request, name });
    return { ...sampleFrom({ ...claudeCatalog, events: {} }, request), notes: [] };
  }
  const name = named ?? request.name;
  const catalog = CATALOGS.find(({ events }) => entryOf(events, name)) ?? {
    ...claudeCatalog,
    title: "any agent",
  };
  return sampleFrom(catalog, { ...request, name });
}

function answerOf(event: string, { exitStatus, stdout }: Reply): Answer {
  if (exitStatus === 2) return DENY;
  const text = stdout.trim();
  if (!text.startsWith("{") || event === "statusLine") return ALLOW;
  const whole = objectIn(text);
  const lines = whole ? [whole] : objectLinesOf(text);
  // Claude Code takes lines of JSON for a log, and Copilot CLI for progress, if at most one is an answer.
  const answers = lines?.filter((line) => ANSWER_KEYS.some((key) => Object.hasOwn(line, key)));
  if (answers === undefined || answers.length > 1) return rejected(NOT_JSON);
  const decisions = DECISION_PATHS.map((path) => decisionOf(valueAt(answers[0], path)));
  const halts = answers[0]?.continue === false && !UNHALTED_EVENTS.includes(event);
  if (decisions.includes("deny") || halts) return DENY;
  return decisions.includes("ask") ? { decision: "ask" } : ALLOW;
}
