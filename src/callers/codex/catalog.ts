import {
  type Catalog,
  type EventShape,
  sessionFields,
  TOOL_CALL,
  type Tool,
  WORDS,
} from "../../events/catalog.js";

const MODEL = { model: "gpt-5-codex" };
const SESSION = { ...MODEL, permission_mode: "default" };
const TURN = { ...SESSION, turn_id: "1" };
const TOOL_USE = { ...TURN, tool_use_id: "call_01" };
const STOP = { ...TURN, stop_hook_active: false, last_assistant_message: WORDS.reply };
const AGENT_TYPE = { key: "agent_type", values: ["default", "explorer", "worker"] };
const COMPACTION: EventShape = {
  fields: { ...MODEL, turn_id: "1" },
  matches: { key: "trigger", values: ["manual", "auto"] },
};

const PATCH = `*** Begin Patch\n*** Update File: notes.txt\n@@\n-${WORDS.content}+${WORDS.edited}*** End Patch`;
const MCP_TOOL: Tool = {
  input: { content: WORDS.content },
  inputGrows: ["content"],
  result: { content: [{ type: "text", text: WORDS.reply }] },
  resultGrows: ["content", 0, "text"],
};

export const codexCatalog: Catalog = {
  title: "Codex",
  common: sessionFields,
  tools: () => ({
    Bash: {
      input: { command: WORDS.command },
      inputGrows: ["command"],
      result: WORDS.content,
      resultGrows: [],
    },
    apply_patch: {
      input: { command: PATCH },
      inputGrows: ["command"],
      result: "Success. Updated the following files:\nM notes.txt\n",
      aliases: ["Edit", "Write"],
    },
    mcp__notes__save_note: MCP_TOOL,
  }),
  otherTool: MCP_TOOL,
  events: {
    PreToolUse: { fields: TOOL_USE, tool: TOOL_CALL },
    PermissionRequest: { fields: TURN, tool: TOOL_CALL },
    PostToolUse: { fields: TOOL_USE, tool: { ...TOOL_CALL, result: ["tool_response"] } },
    UserPromptSubmit: { fields: { ...TURN, prompt: WORDS.prompt }, grows: ["prompt"] },
    Stop: { fields: STOP, grows: ["last_assistant_message"] },
    SubagentStart: { fields: { ...TURN, agent_id: "a1" }, matches: AGENT_TYPE },
    SubagentStop: {
      fields: ({ transcript }) => ({ ...STOP, agent_id: "a1", agent_transcript_path: transcript }),
      matches: AGENT_TYPE,
      grows: ["last_assistant_message"],
    },
    SessionStart: {
      fields: SESSION,
      matches: { key: "source", values: ["startup", "resume", "clear", "compact"] },
    },
    SessionEnd: { matches: { key: "reason", values: ["other"] } },
    PreCompact: COMPACTION,
    PostCompact: COMPACTION,
    Interrupt: { fields: TURN },
  },
};
