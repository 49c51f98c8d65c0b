import type { Catalog, Tool } from "../../events/catalog.js";
import {
  NOTE_TOOL,
  nameList,
  oneOf,
  SHELL_TOOL,
  sessionFields,
  TIMESTAMP,
  TOOL_CALL,
  toolFor,
  WORDS,
} from "../../events/catalog.js";
import { asRegex, EVERYTHING, type MatcherRule } from "../../events/matcher.js";

const REQUEST = {
  llm_request: { model: "gemini-2.5-flash", messages: [{ role: "user", content: WORDS.prompt }], config: {} },
};
const REQUEST_TEXT = ["llm_request", "messages", 0, "content"];
const RESPONSE = {
  text: WORDS.reply,
  candidates: [{ content: { role: "model", parts: [WORDS.reply] }, finishReason: "STOP" }],
};

const MCP_TOOL: Tool = { ...NOTE_TOOL, result: { llmContent: WORDS.content, returnDisplay: WORDS.content } };

export const replacing = (file_path: string, new_string: string, old_string: string = WORDS.content) => ({
  file_path,
  instruction: WORDS.prompt,
  old_string,
  new_string,
});

const MORE_TOOLS = nameList(`
  write_todos enter_plan_mode exit_plan_mode activate_skill update_topic list_background_processes
  read_background_output get_internal_docs ask_user complete_task read_mcp_resource list_mcp_resources
  take_snapshot tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks
  tracker_add_dependency tracker_visualize`);

const asText: MatcherRule = (matcher) =>
  ["", "*"].includes(matcher.trim()) ? EVERYTHING : { kind: "list", names: [matcher.trim()] };

export const geminiCatalog: Catalog = {
  title: "Gemini CLI",
  common: (name, place) => ({ ...sessionFields(name, place), cwd: place.project, timestamp: TIMESTAMP }),
  tools: ({ file, project }) => ({
    run_shell_command: SHELL_TOOL,
    write_file: toolFor(["write"], file, ({ asWritten, content }) => ({ file_path: asWritten, content })),
    replace: toolFor(["edit"], file, ({ asWritten, content, old }) => replacing(asWritten, content, old)),
    mcp_notes_save_note: MCP_TOOL,
    read_file: toolFor(["read"], file, ({ asWritten }) => ({ file_path: asWritten })),
    read_many_files: { input: { include: ["*.txt"] } },
    list_directory: { input: { dir_path: project } },
    glob: { does: ["glob"], input: { pattern: "*.txt" } },
    grep_search: { does: ["grep"], input: { pattern: "notes" }, mistakenAs: ["search_file_content"] },
    web_fetch: { does: ["fetch"], input: { prompt: `Summarise ${WORDS.url}` } },
    google_web_search: { does: ["search"], input: { query: "tidy notes" } },
    invoke_agent: { does: ["delegate"], input: { prompt: WORDS.prompt } },
  }),
  otherTool: MCP_TOOL,
  moreTools: MORE_TOOLS,
  mcpName: /^mcp_./,
  mcpTool: (server, name) => `mcp_${server}_${name}`,
  readMatcher: (matcher) => asRegex(matcher.trim()),
  events: {
    BeforeTool: { role: "tool", tool: TOOL_CALL },
    AfterTool: { role: "result", tool: { ...TOOL_CALL, result: ["tool_response"] } },
    BeforeAgent: { role: "prompt", fields: { prompt: WORDS.prompt } },
    AfterAgent: {
      role: "stop",
      fields: { prompt: WORDS.prompt, prompt_response: WORDS.reply, stop_hook_active: false },
    },
    BeforeModel: { fields: REQUEST },
    AfterModel: { fields: { ...REQUEST, llm_response: RESPONSE }, grows: REQUEST_TEXT },
    BeforeToolSelection: { fields: REQUEST },
    SessionStart: {
      role: "start",
      readMatcher: asText,
      matches: oneOf("source", "startup resume clear"),
    },
    SessionEnd: {
      role: "end",
      readMatcher: asText,
      matches: oneOf("reason", "exit clear logout prompt_input_exit other"),
    },
    PreCompress: {
      usualName: "PreCompact",
      readMatcher: asText,
      matches: oneOf("trigger", "auto manual"),
    },
    Notification: {
      fields: { notification_type: "ToolPermission", message: "A tool needs your approval", details: {} },
    },
  },
};
