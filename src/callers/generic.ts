import { isJsonObject, type JsonObject, valueAt } from "../event/json.js";
import { ALLOW, DENY, decisionOf, NOT_JSON, objectIn, objectLines, rejected } from "./agent/answer.js";
import { type Catalog, entryOf } from "./agent/catalog.js";
import { sampleFrom } from "./agent/sample.js";
import { agyCatalog } from "./agy/catalog.js";
import { claudeCatalog } from "./claude/catalog.js";
import { copilotCatalog } from "./copilot/catalog.js";
import { cursorCatalog } from "./cursor/catalog.js";
import { geminiCatalog } from "./gemini/catalog.js";
import type { Answer, Caller, EventRequest, Reply, SampleEvent } from "./types.js";

const DEFAULT_EVENT = "PostToolUse";
const CATALOGS: readonly Catalog[] = [
  claudeCatalog,
  geminiCatalog,
  cursorCatalog,
  copilotCatalog,
  agyCatalog,
];
/** A key that gives away the event, where the user's payload does not name it. */
const TELLING_KEYS: readonly [key: string, catalog: Catalog, event: string][] = [
  ["tool_response", claudeCatalog, "PostToolUse"],
  ["tool_input", claudeCatalog, "PreToolUse"],
  ["tool_name", claudeCatalog, "PreToolUse"],
  ["toolResult", copilotCatalog, "postToolUse"],
  ["toolArgs", copilotCatalog, "preToolUse"],
  ["toolCall", agyCatalog, "PreToolUse"],
  ["prompt", claudeCatalog, "UserPromptSubmit"],
  ["command", cursorCatalog, "beforeShellExecution"],
];
const DECISION_PATHS = [
  ["hookSpecificOutput", "permissionDecision"],
  ["hookSpecificOutput", "decision", "behavior"],
  ["permissionDecision"],
  ["permission"],
  ["decision"],
  ["behavior"],
];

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
  effects: {
    "unread-stdin":
      "The caller's write breaks once the event outgrows the pipe. Some callers then mark the hook failed and drop its decision.",
    "cannot-start": "Most callers note the failure and carry on, so a guard guards nothing.",
    hang: "The caller waits for the hook's timeout, if it has one.",
    "held-output": "A caller that waits for the output to close keeps waiting after the hook has exited.",
    "socket-stdin":
      "Claude Code and Gemini CLI give hooks a socket, so under them this happens on every event.",
    "late-input":
      "Callers write after they have started the hook, so on a busy machine the hook can miss its event.",
    "size-sensitive": "Agents send prompts and written files whole, so a large one takes this path.",
    "blocked-writer":
      "A caller that writes the whole event before it reads, as Codex does up to 0.154.0, hangs for good.",
    "bad-output": "Agents drop an answer that they cannot parse, and any decision in it.",
    "wrong-decision": "The caller acts on the decision that the hook gave, not the expected one.",
    "unquoted-path":
      "In a folder whose path holds a space, the shell splits the path and the hook does not run.",
  },
};

/** The event of the first agent that has one like it. */
function sample(request: EventRequest): SampleEvent {
  const given: JsonObject = isJsonObject(request.given) ? request.given : {};
  const named = typeof given.hook_event_name === "string" ? given.hook_event_name : undefined;
  if (named === undefined && request.name === DEFAULT_EVENT && request.given !== undefined) {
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
  const lines = whole ? [whole] : objectLines(text);
  // Claude Code's marker and Copilot CLI's progress lines may come before the answer.
  const answers = lines.filter((line) => line.async !== true && line.type !== "progress");
  if (!whole && (answers.length > 1 || lines.length !== text.split("\n").length)) return rejected(NOT_JSON);
  const decisions = DECISION_PATHS.map((path) => decisionOf(valueAt(answers[0], path)));
  if (decisions.includes("deny") || answers[0]?.continue === false) return DENY;
  return decisions.includes("ask") ? { decision: "ask" } : ALLOW;
}
