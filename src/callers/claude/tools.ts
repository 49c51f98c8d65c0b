import { TEXT, type Tool } from "../../events/catalog.js";
import type { Place } from "../caller.js";

export const MCP_TOOL: Tool = {
  input: { content: TEXT.content },
  inputGrows: ["content"],
  result: [{ type: "text", text: TEXT.reply }],
  resultGrows: [0, "text"],
};

export function claudeTools({ file, project }: Place): Record<string, Tool> {
  const edit = { old_string: TEXT.content, new_string: TEXT.edited };
  const edited = { filePath: file, originalFile: TEXT.content, structuredPatch: [], userModified: false };
  const agent: Tool = {
    input: { description: "Tidy the notes", prompt: TEXT.prompt, subagent_type: "general-purpose" },
    inputGrows: ["prompt"],
    result: { status: "completed", content: [{ type: "text", text: TEXT.reply }] },
    resultGrows: ["content", 0, "text"],
  };
  return {
    Bash: {
      input: { command: TEXT.command, description: "Show the notes" },
      inputGrows: ["command"],
      result: { stdout: TEXT.content, stderr: "", interrupted: false, isImage: false },
      resultGrows: ["stdout"],
    },
    Write: {
      input: { file_path: file, content: TEXT.content },
      inputGrows: ["content"],
      result: { type: "create", filePath: file, content: TEXT.content, structuredPatch: [] },
      resultGrows: ["content"],
    },
    Edit: {
      input: { file_path: file, ...edit, replace_all: false },
      inputGrows: ["new_string"],
      result: edited,
      resultGrows: ["originalFile"],
    },
    MultiEdit: {
      input: { file_path: file, edits: [edit] },
      inputGrows: ["edits", 0, "new_string"],
      result: edited,
      resultGrows: ["originalFile"],
    },
    NotebookEdit: { input: { notebook_path: file, new_source: TEXT.edited }, inputGrows: ["new_source"] },
    Agent: agent,
    Task: agent,
    ExitPlanMode: { input: { plan: TEXT.prompt }, inputGrows: ["plan"] },
    TodoWrite: { input: { todos: [{ content: TEXT.prompt, status: "pending", activeForm: "Tidying" }] } },
    mcp__notes__save_note: MCP_TOOL,
    Read: {
      input: { file_path: file },
      result: { type: "text", file: { filePath: file, content: TEXT.content, numLines: 1 } },
      resultGrows: ["file", "content"],
    },
    Grep: {
      input: { pattern: "notes", path: project },
      result: { mode: "content", numFiles: 1, filenames: [], content: TEXT.content },
      resultGrows: ["content"],
    },
    Glob: { input: { pattern: "*.txt" }, result: { filenames: [file], numFiles: 1, truncated: false } },
    WebFetch: {
      input: { url: TEXT.url, prompt: TEXT.prompt },
      result: { code: 200, url: TEXT.url, result: TEXT.content },
      resultGrows: ["result"],
    },
    WebSearch: {
      input: { query: "tidy notes" },
      result: { query: "tidy notes", results: [TEXT.content] },
      resultGrows: ["results", 0],
    },
    Skill: { input: { skill: "tidy" }, result: { success: true, commandName: "tidy" } },
  };
}
