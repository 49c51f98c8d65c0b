import { type Catalog, sessionFields, TIMESTAMP, TOOL_CALL, type Tool, WORDS } from "../../events/catalog.js";
import type { JsonObject } from "../../support/json.js";

const REQUEST = {
  llm_request: { model: "gemini-2.5-flash", messages: [{ role: "user", content: WORDS.prompt }], config: {} },
};
const REQUEST_TEXT = ["llm_request", "messages", 0, "content"];
const RESPONSE = {
  text: WORDS.reply,
  candidates: [{ content: { role: "model", parts: [WORDS.reply] }, finishReason: "STOP" }],
};

function tool(input: JsonObject, growingKey?: string): Tool {
  const result = { llmContent: WORDS.content, returnDisplay: WORDS.content };
  return {
    input,
    inputGrows: growingKey === undefined ? undefined : [growingKey],
    result,
    resultGrows: ["llmContent"],
  };
}

const MCP_TOOL = tool({ content: WORDS.content }, "content");

export const geminiCatalog: Catalog = {
  title: "Gemini CLI",
  common: (name, place) => ({ ...sessionFields(name, place), timestamp: TIMESTAMP }),
  tools: ({ file, project }) => ({
    run_shell_command: tool({ command: WORDS.command }, "command"),
    write_file: tool({ file_path: file, content: WORDS.content }, "content"),
    replace: tool(
      { file_path: file, instruction: WORDS.prompt, old_string: WORDS.content, new_string: WORDS.edited },
      "new_string",
    ),
    mcp_notes_save_note: MCP_TOOL,
    read_file: tool({ file_path: file }),
    read_many_files: tool({ include: ["*.txt"] }),
    list_directory: tool({ dir_path: project }),
    glob: tool({ pattern: "*.txt" }),
    grep_search: tool({ pattern: "notes" }),
    web_fetch: tool({ prompt: `Summarise ${WORDS.url}` }),
    google_web_search: tool({ query: "tidy notes" }),
  }),
  otherTool: MCP_TOOL,
  events: {
    BeforeTool: { tool: TOOL_CALL },
    AfterTool: { tool: { ...TOOL_CALL, result: ["tool_response"] } },
    BeforeAgent: { fields: { prompt: WORDS.prompt }, grows: ["prompt"] },
    AfterAgent: {
      fields: { prompt: WORDS.prompt, prompt_response: WORDS.reply, stop_hook_active: false },
      grows: ["prompt_response"],
    },
    BeforeModel: { fields: REQUEST, grows: REQUEST_TEXT },
    AfterModel: { fields: { ...REQUEST, llm_response: RESPONSE }, grows: REQUEST_TEXT },
    BeforeToolSelection: { fields: REQUEST, grows: REQUEST_TEXT },
    SessionStart: { matches: { key: "source", values: ["startup", "resume", "clear"] } },
    SessionEnd: {
      matches: { key: "reason", values: ["exit", "clear", "logout", "prompt_input_exit", "other"] },
    },
    PreCompress: { matches: { key: "trigger", values: ["auto", "manual"] } },
    Notification: {
      fields: { notification_type: "ToolPermission", message: "A tool needs your approval", details: {} },
    },
  },
};
