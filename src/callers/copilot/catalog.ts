import {
  type Catalog,
  type EventShape,
  TIMESTAMP,
  TOOL_CALL,
  type Tool,
  WORDS,
} from "../../events/catalog.js";
import type { Place } from "../../events/event.js";
import type { JsonObject } from "../../support/json.js";

const CAMEL_RESULT = {
  result: { resultType: "success", textResultForLlm: WORDS.content },
  resultGrows: ["textResultForLlm"],
};
const SNAKE_RESULT = { result_type: "success", text_result_for_llm: WORDS.content };
const MCP_TOOL: Tool = { input: { content: WORDS.content }, inputGrows: ["content"], ...CAMEL_RESULT };
const CAMEL_CALL = { name: ["toolName"], input: ["toolArgs"] };
const CALL: EventShape = { tool: CAMEL_CALL, nestedJson: ["toolArgs"] };
const ERROR = { error: { message: WORDS.error, name: "Error" }, recoverable: true };
const AGENT = { key: "agentName", values: ["explore", "task"] };
const COMPACTION = { key: "trigger", values: ["auto", "manual"] };

/** Each tool under its own name, and under the one that a PascalCase event gives it. */
function toolTable({ file }: Place): [own: string, pascal: string, Tool][] {
  return [
    [
      "bash",
      "Bash",
      { input: { command: WORDS.command, description: "Show the notes" }, inputGrows: ["command"] },
    ],
    ["create", "Write", { input: { path: file, file_text: WORDS.content }, inputGrows: ["file_text"] }],
    [
      "edit",
      "Edit",
      { input: { path: file, old_str: WORDS.content, new_str: WORDS.edited }, inputGrows: ["new_str"] },
    ],
    ["task", "Agent", { input: { prompt: WORDS.prompt }, inputGrows: ["prompt"] }],
    ["view", "Read", { input: { path: file } }],
    ["grep", "Grep", { input: { pattern: "notes" } }],
    ["glob", "Glob", { input: { pattern: "*.txt" } }],
    ["web_fetch", "WebFetch", { input: { url: WORDS.url } }],
  ];
}

/** Registered under a PascalCase name, an event has fields like Claude Code's. */
function pascal(shape: EventShape): EventShape {
  return {
    common: (name, { sessionId, project }) => ({
      hook_event_name: name,
      session_id: sessionId,
      timestamp: TIMESTAMP,
      cwd: project,
    }),
    tools: (place) =>
      Object.fromEntries(toolTable(place).map(([own, name, tool]) => [name, { ...tool, aliases: [own] }])),
    ...shape,
  };
}

const withTranscript =
  (key: string, fields: JsonObject) =>
  ({ transcript }: Place): JsonObject => ({ [key]: transcript, ...fields });

export const copilotCatalog: Catalog = {
  title: "Copilot CLI",
  common: (_, { sessionId, project }) => ({ sessionId, timestamp: Date.parse(TIMESTAMP), cwd: project }),
  tools: (place) => Object.fromEntries(toolTable(place).map(([name, , tool]) => [name, tool])),
  otherTool: MCP_TOOL,
  events: {
    preToolUse: CALL,
    postToolUse: { ...CALL, tool: { ...CAMEL_CALL, result: ["toolResult"] } },
    postToolUseFailure: { ...CALL, fields: { error: WORDS.error }, grows: ["error"] },
    permissionRequest: { tool: { name: ["toolName"], input: ["toolInput"] } },
    userPromptSubmitted: { fields: { prompt: WORDS.prompt }, grows: ["prompt"] },
    userPromptTransformed: {
      fields: { prompt: WORDS.prompt, transformedPrompt: WORDS.prompt },
      grows: ["transformedPrompt"],
    },
    sessionStart: { fields: { source: "startup", initialPrompt: WORDS.prompt }, grows: ["initialPrompt"] },
    sessionEnd: { fields: { reason: "complete" } },
    agentStop: {
      fields: withTranscript("transcriptPath", { stopReason: "end_turn", stop_hook_active: false }),
    },
    subagentStart: { fields: withTranscript("transcriptPath", {}), matches: AGENT },
    subagentStop: {
      fields: withTranscript("transcriptPath", { stopReason: "end_turn", response: WORDS.reply }),
      grows: ["response"],
      matches: AGENT,
    },
    errorOccurred: { fields: { ...ERROR, errorContext: "tool_execution" } },
    preCompact: { fields: withTranscript("transcriptPath", { customInstructions: "" }), matches: COMPACTION },
    notification: {
      fields: { hook_event_name: "Notification", message: "The shell command has ended" },
      matches: {
        key: "notification_type",
        values: ["shell_completed", "agent_completed", "agent_idle", "permission_prompt"],
      },
    },
    PreToolUse: pascal({ tool: TOOL_CALL }),
    PostToolUse: pascal({
      tool: TOOL_CALL,
      fields: { tool_result: SNAKE_RESULT },
      grows: ["tool_result", "text_result_for_llm"],
    }),
    PostToolUseFailure: pascal({ tool: TOOL_CALL, fields: { error: WORDS.error }, grows: ["error"] }),
    PermissionRequest: pascal({ tool: TOOL_CALL }),
    UserPromptSubmit: pascal({ fields: { prompt: WORDS.prompt }, grows: ["prompt"] }),
    SessionStart: pascal({
      fields: { source: "startup", initial_prompt: WORDS.prompt },
      grows: ["initial_prompt"],
    }),
    SessionEnd: pascal({ fields: { reason: "complete" } }),
    Stop: pascal({
      fields: withTranscript("transcript_path", { stop_reason: "end_turn", stop_hook_active: false }),
    }),
    SubagentStop: pascal({
      fields: withTranscript("transcript_path", {
        agent_name: "explore",
        stop_reason: "end_turn",
        last_assistant_message: WORDS.reply,
      }),
      grows: ["last_assistant_message"],
    }),
    ErrorOccurred: pascal({ fields: { ...ERROR, error_context: "tool_execution" } }),
    PreCompact: pascal({
      fields: withTranscript("transcript_path", { custom_instructions: "" }),
      matches: COMPACTION,
    }),
  },
};
