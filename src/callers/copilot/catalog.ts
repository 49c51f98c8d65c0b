import type { Catalog, EventShape, Place, Tool } from "../../events/catalog.js";
import {
  NOTE_TOOL,
  nameList,
  oneOf,
  SHELL_TOOL,
  sampleFields,
  snakeCase,
  TIMESTAMP,
  TOOL_CALL,
  toolFor,
  WORDS,
} from "../../events/catalog.js";
import { EVERYTHING, type Pattern, regexPattern } from "../../events/matcher.js";
import type { JsonObject } from "../../support/json.js";

type Tools = Record<string, Tool>;

const OTHER_TOOLS = nameList(`
  read_bash stop_bash list_bash powershell apply_patch skill sql session_store_sql read_agent list_agents
  write_agent fetch_copilot_cli_documentation rg str_replace_editor`);

const diffAdding = (content: string): string => content.replace(/^(?=.)/gms, "+");

/**
 * Each tool under its own name, and under the one that a PascalCase event gives it. The input keeps its keys.
 * A list selects it there by some further names, since other models get other tools.
 */
function toolTable({ file }: Place): [own: string, pascal: string, tool: Tool, ...further: string[]][] {
  const bash = toolFor(["command"], file, ({ command }) => ({ command, description: "Run the command" }));
  const create = toolFor(["write"], file, ({ asWritten, content }) => ({
    path: asWritten,
    file_text: content,
  }));
  const edit = toolFor(["edit"], file, ({ asWritten, content, old = WORDS.content }) => ({
    path: asWritten,
    old_str: old,
    new_str: content,
  }));
  return [
    ["bash", "Bash", bash],
    ["create", "Write", create],
    ["edit", "Edit", edit, "str_replace_editor", "apply_patch"],
    ["task", "Agent", { does: ["delegate"], input: { prompt: WORDS.prompt } }, "Task"],
    ["view", "Read", toolFor(["read"], file, ({ asWritten }) => ({ path: asWritten }))],
    ["grep", "Grep", { does: ["grep"], input: { pattern: "notes" } }, "rg"],
    ["glob", "Glob", { does: ["glob"], input: { pattern: "*.txt" } }],
    ["web_fetch", "WebFetch", { does: ["fetch"], input: { url: WORDS.url } }],
    ["web_search", "WebSearch", { does: ["search"], input: { query: "tidy notes" } }],
    ["ask_user", "AskUserQuestion", { input: { question: "Which notes?" } }],
    ["update_todo", "TodoWrite", { input: { todos: WORDS.prompt }, inputGrows: null }],
  ];
}

const camelTools = (place: Place): Tools =>
  Object.fromEntries(toolTable(place).map(([own, , tool]) => [own, tool]));

const pascalTools = (place: Place): Tools =>
  Object.fromEntries(
    toolTable(place).map(([own, name, tool, ...further]) => [name, { ...tool, aliases: [own, ...further] }]),
  );

/** A permission request calls every change to a file an edit, and is not made for reading. */
const permissionTools = ({ file }: Place): Record<"bash" | "edit", Tool> => ({
  bash: SHELL_TOOL,
  edit: {
    does: ["write", "edit"],
    input: { file_path: file, diff: diffAdding(WORDS.content) },
    inputGrows: ["diff"],
    frame: { linePrefix: "+", ending: "\n" },
    inputFor: ({ file, content }) => ({ file_path: file, diff: diffAdding(content.replace(/\n?$/, "\n")) }),
  },
});

/** The event has a tool's own name, but the matcher sees its PascalCase one. */
function pascalPermissionTools(place: Place): Tools {
  const { bash, edit } = permissionTools(place);
  return { bash: { ...bash, matchedAs: "Bash" }, edit: { ...edit, matchedAs: "Edit" } };
}

const SNAKE_RESULT = { result_type: "success", text_result_for_llm: WORDS.content };
const MCP_TOOL: Tool = { ...NOTE_TOOL, result: { resultType: "success", textResultForLlm: WORDS.content } };
const CAMEL_CALL = { name: ["toolName"], input: ["toolArgs"] };
const CALL: EventShape = { tool: CAMEL_CALL, onceNested: ["toolArgs"] };
const ERROR = { error: { message: WORDS.error, name: "Error" }, recoverable: true };
const AGENT = { matches: oneOf("agentName", "explore task"), isOpen: true };
const SUBAGENT = { agentId: "a1", agentType: "explore" };
const ENDED = { stopReason: "end_turn", stop_hook_active: false };
const COMPACTION = oneOf("trigger", "auto manual");

const PERMISSION: EventShape = {
  role: "permission",
  fields: { hookName: "permissionRequest", permissionSuggestions: [] },
  tool: { name: ["toolName"], input: ["toolInput"] },
  tools: permissionTools,
};
const NOTIFICATION: EventShape = {
  fields: { hook_event_name: "Notification", message: "The shell command has ended" },
  matches: oneOf(
    "notification_type",
    "shell_completed shell_detached_completed agent_completed agent_idle permission_prompt elicitation_dialog",
  ),
};
const BEFORE_TOOL = ["preToolUse", "PreToolUse"];
const WITH_PERMISSION = [...BEFORE_TOOL, "permissionRequest", "PermissionRequest"];

/** Registered under a PascalCase name, an event has fields like Claude Code's, in snake_case. */
function pascal({ fields, ...shape }: EventShape): EventShape {
  return {
    common: (name, { sessionId, project, cwd = project }) => ({
      hook_event_name: name,
      session_id: sessionId,
      timestamp: TIMESTAMP,
      cwd,
    }),
    tools: pascalTools,
    readMatcher: readPascalMatcher,
    fields: (place) => {
      const camel = Object.entries(sampleFields({ fields }, place));
      return Object.fromEntries(camel.map(([key, value]) => [snakeCase(key), value]));
    },
    ...shape,
  };
}

const withTranscript = (fields: JsonObject) => (place: Place) => ({
  transcriptPath: place.transcript,
  ...fields,
});

/** Under a camelCase event even `*` is a regex. */
function readCamelMatcher(matcher: string): Pattern {
  return matcher === "" || regexPattern(matcher).kind === "invalid"
    ? { kind: "invalid" }
    : regexPattern(`^(?:${matcher})$`);
}

/** A list takes a tool's name in either spelling, and a regex only the PascalCase one. */
function readPascalMatcher(written: string): Pattern {
  const matcher = written.trim();
  if (written !== "" && ["", "*", "**"].includes(matcher)) return EVERYTHING;
  if (/^[\w|]+$/.test(matcher)) return { kind: "list", names: matcher.split("|") };
  const pattern = readCamelMatcher(matcher);
  return pattern.kind === "regex" ? { ...pattern, skipsAliases: true } : pattern;
}

const CAMEL = {
  preToolUse: { role: "tool", ...CALL },
  preMcpToolCall: {},
  postToolUse: { role: "result", ...CALL, tool: { ...CAMEL_CALL, result: ["toolResult"] } },
  postToolUseFailure: { role: "result", ...CALL, fields: { error: WORDS.error }, grows: ["error"] },
  permissionRequest: PERMISSION,
  userPromptSubmitted: { role: "prompt", fields: { prompt: WORDS.prompt } },
  userPromptTransformed: { fields: { prompt: WORDS.prompt, transformedPrompt: WORDS.prompt } },
  sessionStart: { role: "start", fields: { source: "new", initialPrompt: WORDS.prompt } },
  sessionEnd: { role: "end", fields: { reason: "complete" } },
  agentStop: { role: "stop", fields: withTranscript(ENDED) },
  subagentStart: { fields: withTranscript(SUBAGENT), ...AGENT },
  subagentStop: {
    role: "stop",
    fields: withTranscript({ ...SUBAGENT, ...ENDED, response: WORDS.reply }),
    ...AGENT,
  },
  errorOccurred: { fields: { ...ERROR, errorContext: "tool_execution" } },
  preCompact: { fields: withTranscript({ customInstructions: "" }), matches: COMPACTION },
  notification: NOTIFICATION,
  prePRDescription: {},
  postResult: {},
} satisfies Catalog["events"];

export const copilotCatalog: Catalog = {
  title: "Copilot CLI",
  common: (_, { sessionId, project, cwd = project }) => ({
    sessionId,
    timestamp: Date.parse(TIMESTAMP),
    cwd,
  }),
  tools: camelTools,
  moreTools: OTHER_TOOLS,
  // The server's name, a hyphen and the tool's.
  mcpName: /^mcp_|\w[-/]./,
  mcpTool: (server, tool) => `${server}-${tool}`,
  readMatcher: readCamelMatcher,
  fires: {
    command: WITH_PERMISSION,
    read: BEFORE_TOOL,
    write: WITH_PERMISSION,
    prompt: ["userPromptSubmitted", "UserPromptSubmit"],
  },
  otherTool: MCP_TOOL,
  events: {
    ...CAMEL,
    PreToolUse: pascal({ role: "tool", tool: TOOL_CALL }),
    PostToolUse: pascal({
      role: "result",
      tool: TOOL_CALL,
      followsSuccess: true,
      fields: { tool_result: SNAKE_RESULT },
    }),
    PostToolUseFailure: pascal({ ...CAMEL.postToolUseFailure, tool: TOOL_CALL, onceNested: undefined }),
    PermissionRequest: { ...PERMISSION, tools: pascalPermissionTools, readMatcher: readPascalMatcher },
    PreMcpToolCall: pascal({}),
    UserPromptSubmit: pascal(CAMEL.userPromptSubmitted),
    SessionStart: pascal(CAMEL.sessionStart),
    SessionEnd: pascal(CAMEL.sessionEnd),
    Stop: pascal(CAMEL.agentStop),
    SubagentStart: {
      ...CAMEL.subagentStart,
      fields: withTranscript({ agent_id: "a1", agent_type: "explore" }),
      readMatcher: readPascalMatcher,
    },
    SubagentStop: pascal({
      role: "stop",
      fields: withTranscript({
        ...SUBAGENT,
        agentName: "explore",
        ...ENDED,
        last_assistant_message: WORDS.reply,
      }),
    }),
    Notification: pascal(NOTIFICATION),
    ErrorOccurred: pascal(CAMEL.errorOccurred),
    PreCompact: pascal(CAMEL.preCompact),
  },
};
