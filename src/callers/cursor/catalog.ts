import type { Catalog, EventShape, Place, Tool } from "../../events/catalog.js";
import { NOTE_TOOL, oneOf, SHELL_TOOL, TOOL_CALL, toolFor, WORDS } from "../../events/catalog.js";
import { asRegex } from "../../events/matcher.js";

const MCP_TOOL: Tool = { ...NOTE_TOOL, result: { exitCode: 0, stdout: WORDS.content } };
const ON_COMMAND: EventShape = {
  matches: { key: "command", values: [WORDS.command] },
  isOpen: true,
  tells: { command: ({ command }) => ({ command }) },
};
const SUBAGENT = { matches: oneOf("subagent_type", "generalPurpose explore shell"), isOpen: true };
const MCP_SERVER = { mcp_server_name: "notes" };
const MCP_CALL = {
  tools: () => ({ save_note: MCP_TOOL }),
  tool: TOOL_CALL,
  nestedJson: ["tool_input"],
  isOpen: true,
};

const fileRead = ({ file }: Place) => ({ file_path: file, content: WORDS.content });
const FILE_READ: EventShape = { fields: fileRead, tells: { read: ({ file }) => ({ file_path: file }) } };
const fileEdit = (file_path: string, new_string: string, old_string: string = WORDS.content) => ({
  file_path,
  edits: [{ old_string, new_string }],
});
const FILE_EDIT: EventShape = {
  fields: ({ file }) => fileEdit(file, WORDS.edited),
  tells: { edit: ({ file, content, old }) => fileEdit(file, content, old) },
};
const toolUse = ({ project, cwd = project }: Place) => ({ tool_use_id: "1", cwd });
const session = ({ sessionId }: Place) => ({ session_id: sessionId, is_background_agent: false });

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
    Shell: SHELL_TOOL,
    Write: toolFor(["write", "edit"], file, ({ file, content }) => ({ file_path: file, content })),
    Task: { does: ["delegate"], input: { prompt: WORDS.prompt } },
    "MCP:save_note": MCP_TOOL,
    Read: toolFor(["read"], file, ({ file }) => ({ file_path: file })),
    Grep: { does: ["grep"], input: { pattern: "notes" } },
    Delete: { input: { file_path: file } },
  }),
  otherTool: MCP_TOOL,
  mcpName: /^MCP:/,
  mcpTool: (_, tool) => `MCP:${tool}`,
  guessesInputs: true,
  readMatcher: asRegex,
  fires: {
    command: ["preToolUse", "beforeShellExecution"],
    read: ["preToolUse", "beforeReadFile"],
    write: ["preToolUse"],
    prompt: ["beforeSubmitPrompt"],
  },
  events: {
    preToolUse: { role: "tool", fields: toolUse, tool: TOOL_CALL },
    postToolUse: {
      role: "result",
      fields: (place) => ({ ...toolUse(place), duration: 12 }),
      tool: { ...TOOL_CALL, result: ["tool_output"] },
      nestedJson: ["tool_output"],
    },
    postToolUseFailure: {
      role: "result",
      fields: (place) => ({
        ...toolUse(place),
        error_message: WORDS.error,
        failure_type: "error",
        duration: 12,
        is_interrupt: false,
      }),
      tool: TOOL_CALL,
    },
    beforeShellExecution: {
      role: "tool",
      fields: ({ project, cwd = project }) => ({ cwd, sandbox: false }),
      ...ON_COMMAND,
      grows: ["command"],
    },
    afterShellExecution: {
      role: "result",
      fields: { output: WORDS.content, duration: 12, sandbox: false },
      ...ON_COMMAND,
    },
    beforeMCPExecution: { role: "tool", ...MCP_CALL, fields: { ...MCP_SERVER, command: "notes-server" } },
    afterMCPExecution: {
      role: "result",
      ...MCP_CALL,
      fields: { ...MCP_SERVER, result_json: "{}", duration: 12 },
    },
    beforeReadFile: {
      role: "tool",
      ...FILE_READ,
      fields: (place) => ({ ...fileRead(place), attachments: [] }),
      matchedAs: "Read",
    },
    afterFileEdit: { role: "result", ...FILE_EDIT, matchedAs: "Write" },
    beforeTabFileRead: { role: "tool", ...FILE_READ, matchedAs: "TabRead" },
    afterTabFileEdit: { ...FILE_EDIT, matchedAs: "TabWrite" },
    beforeSubmitPrompt: {
      role: "prompt",
      matchedAs: "UserPromptSubmit",
      fields: { prompt: WORDS.prompt, attachments: [] },
    },
    afterAgentResponse: { fields: { text: WORDS.reply }, matchedAs: "AgentResponse" },
    afterAgentThought: { fields: { text: WORDS.reply, duration_ms: 12 }, matchedAs: "AgentThought" },
    subagentStart: {
      fields: {
        subagent_id: "a1",
        task: WORDS.prompt,
        parent_conversation_id: "1",
        tool_call_id: "1",
        subagent_model: "default",
        is_parallel_worker: false,
      },
      ...SUBAGENT,
    },
    subagentStop: {
      fields: {
        status: "completed",
        task: WORDS.prompt,
        description: "Tidy the notes",
        summary: WORDS.reply,
        duration_ms: 12,
        message_count: 2,
        tool_call_count: 1,
        loop_count: 0,
        modified_files: [],
        agent_transcript_path: null,
      },
      ...SUBAGENT,
    },
    stop: { role: "stop", matchedAs: "Stop", fields: { status: "completed", loop_count: 0 } },
    sessionStart: { role: "start", fields: (place) => ({ ...session(place), composer_mode: "agent" }) },
    sessionEnd: {
      role: "end",
      fields: (place) => ({
        ...session(place),
        reason: "completed",
        duration_ms: 45000,
        final_status: "completed",
      }),
    },
    preCompact: {
      fields: {
        trigger: "auto",
        context_usage_percent: 85,
        context_tokens: 170000,
        context_window_size: 200000,
        message_count: 40,
        messages_to_compact: 30,
        is_first_compaction: true,
      },
    },
    workspaceOpen: {},
  },
};
