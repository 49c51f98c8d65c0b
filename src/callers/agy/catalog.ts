import { type Catalog, type Tool, WORDS } from "../../events/catalog.js";

const TOOL_CALL = { name: ["toolCall", "name"], input: ["toolCall", "args"] };
const INVOCATION = { fields: { invocationNum: 1, initialNumSteps: 2 } };
const MCP_TOOL: Tool = { input: { content: WORDS.content }, inputGrows: ["content"] };

export const agyCatalog: Catalog = {
  title: "Antigravity",
  common: (_, { sessionId, project, transcript, home }) => ({
    conversationId: sessionId,
    workspacePaths: [project],
    transcriptPath: transcript,
    artifactDirectoryPath: home,
    modelName: "gemini-flash",
  }),
  tools: ({ file, project }) => ({
    run_command: { input: { CommandLine: WORDS.command, Cwd: project }, inputGrows: ["CommandLine"] },
    write_to_file: {
      input: { TargetFile: file, CodeContent: WORDS.content, Overwrite: true },
      inputGrows: ["CodeContent"],
    },
    replace_file_content: {
      input: { TargetFile: file, TargetContent: WORDS.content, ReplacementContent: WORDS.edited },
      inputGrows: ["ReplacementContent"],
    },
    view_file: { input: { AbsolutePath: file } },
    list_dir: { input: { DirectoryPath: project } },
    grep_search: { input: { SearchPath: project, Query: "notes" } },
    read_url_content: { input: { Url: WORDS.url } },
  }),
  otherTool: MCP_TOOL,
  events: {
    PreToolUse: { fields: { stepIdx: 1 }, tool: TOOL_CALL },
    PostToolUse: { fields: { stepIdx: 1, error: "" }, tool: TOOL_CALL },
    SessionStart: {},
    PreInvocation: INVOCATION,
    PostInvocation: INVOCATION,
    Stop: { fields: { executionNum: 1, terminationReason: "model_stop", error: "", fullyIdle: true } },
  },
};
