import { type Catalog, type EventShape, TOOL_CALL, type Tool, WORDS } from "../../events/catalog.js";

const OUTPUT = { result: { exitCode: 0, stdout: WORDS.content }, resultGrows: ["stdout"] };
const MCP_TOOL: Tool = { input: { content: WORDS.content }, inputGrows: ["content"], ...OUTPUT };
const COMMAND = { key: "command", values: [WORDS.command] };
const SUBAGENT = { key: "subagent_type", values: ["generalPurpose", "explore", "shell"] };
const MCP_CALL = { tools: () => ({ save_note: MCP_TOOL }), tool: TOOL_CALL, nestedJson: ["tool_input"] };

const FILE_READ: EventShape = {
  fields: ({ file }) => ({ file_path: file, content: WORDS.content }),
  grows: ["content"],
};
const FILE_EDIT: EventShape = {
  fields: ({ file }) => ({
    file_path: file,
    edits: [{ old_string: WORDS.content, new_string: WORDS.edited }],
  }),
  grows: ["edits", 0, "new_string"],
};

export const cursorCatalog: Catalog = {
  title: "Cursor",
  common: (name, { sessionId, transcript, project }) => ({
    conversation_id: sessionId,
    generation_id: sessionId,
    model: "default",
    hook_event_name: name,
    cursor_version: "2.4.0",
    workspace_roots: [project],
    user_email: null,
    transcript_path: transcript,
  }),
  tools: ({ file }) => ({
    Shell: { input: { command: WORDS.command }, inputGrows: ["command"], ...OUTPUT },
    Write: { input: { file_path: file, content: WORDS.content }, inputGrows: ["content"], ...OUTPUT },
    Task: { input: { prompt: WORDS.prompt }, inputGrows: ["prompt"], ...OUTPUT },
    "MCP:save_note": MCP_TOOL,
    Read: { input: { file_path: file }, ...OUTPUT },
    Grep: { input: { pattern: "notes" }, ...OUTPUT },
    Delete: { input: { file_path: file }, ...OUTPUT },
  }),
  otherTool: MCP_TOOL,
  events: {
    preToolUse: { fields: ({ project }) => ({ tool_use_id: "1", cwd: project }), tool: TOOL_CALL },
    postToolUse: {
      fields: ({ project }) => ({ tool_use_id: "1", cwd: project, duration: 12 }),
      tool: { ...TOOL_CALL, result: ["tool_output"] },
      nestedJson: ["tool_output"],
    },
    postToolUseFailure: {
      fields: ({ project }) => ({
        tool_use_id: "1",
        cwd: project,
        error_message: WORDS.error,
        failure_type: "error",
        duration: 12,
        is_interrupt: false,
      }),
      tool: TOOL_CALL,
    },
    beforeShellExecution: {
      fields: ({ project }) => ({ cwd: project, sandbox: false }),
      matches: COMMAND,
      grows: ["command"],
    },
    afterShellExecution: {
      fields: { output: WORDS.content, duration: 12, sandbox: false },
      matches: COMMAND,
      grows: ["output"],
    },
    beforeMCPExecution: { ...MCP_CALL, fields: { command: "notes-server" } },
    afterMCPExecution: { ...MCP_CALL, fields: { result_json: "{}", duration: 12 } },
    beforeReadFile: FILE_READ,
    afterFileEdit: FILE_EDIT,
    beforeTabFileRead: FILE_READ,
    afterTabFileEdit: FILE_EDIT,
    beforeSubmitPrompt: { fields: { prompt: WORDS.prompt, attachments: [] }, grows: ["prompt"] },
    afterAgentResponse: { fields: { text: WORDS.reply }, grows: ["text"] },
    afterAgentThought: { fields: { text: WORDS.reply, duration_ms: 12 }, grows: ["text"] },
    subagentStart: { fields: { subagent_id: "a1", task: WORDS.prompt }, matches: SUBAGENT, grows: ["task"] },
    subagentStop: {
      fields: { status: "completed", task: WORDS.prompt, summary: WORDS.reply, loop_count: 0 },
      matches: SUBAGENT,
      grows: ["summary"],
    },
    stop: { fields: { status: "completed", loop_count: 0 } },
    sessionStart: {
      fields: ({ sessionId }) => ({
        session_id: sessionId,
        is_background_agent: false,
        composer_mode: "agent",
      }),
    },
    sessionEnd: {
      fields: ({ sessionId }) => ({ session_id: sessionId, reason: "completed", duration_ms: 45000 }),
    },
    preCompact: { fields: { trigger: "auto", context_usage_percent: 85, message_count: 40 } },
    workspaceOpen: {},
  },
};
