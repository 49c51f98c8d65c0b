import type { Catalog, EventShape, Place, Tool } from "../../events/catalog.js";
import {
  NOTE_TOOL,
  NOTES,
  nameList,
  oneOf,
  SHELL_TOOL,
  sessionFields,
  TOOL_CALL,
  WORDS,
} from "../../events/catalog.js";
import { EVERYTHING, type Pattern, regexPattern } from "../../events/matcher.js";

const MODEL = { model: "gpt-5-codex" };
const SESSION = { ...MODEL, permission_mode: "default" };
const TURN = { ...SESSION, turn_id: "1" };
const TOOL_USE = { ...TURN, tool_use_id: "call_01" };
const STOP = { ...TURN, stop_hook_active: false, last_assistant_message: WORDS.reply };
const AGENT_TYPE = { matches: oneOf("agent_type", "default explorer worker"), isOpen: true };
const COMPACTION: EventShape = {
  fields: { ...MODEL, turn_id: "1" },
  matches: oneOf("trigger", "manual auto"),
};
const modelRequest = ({ sessionId }: Place) => ({
  ...MODEL,
  kind: "sampling",
  request_id: "1",
  attempt_number: 1,
  thread_id: sessionId,
  turn_id: "1",
});

const END_OF_PATCH = "\n*** End Patch";
const marked = (sign: string, text: string): string =>
  sign + text.replace(/\n$/, "").replaceAll("\n", `\n${sign}`);

export const patchUpdating = (
  path: string,
  old: string = WORDS.content,
  text: string = WORDS.edited,
): string =>
  `*** Begin Patch\n*** Update File: ${path}\n@@\n${marked("-", old)}\n${marked("+", text)}${END_OF_PATCH}`;
export const patchAdding = (path: string, text: string): string =>
  `*** Begin Patch\n*** Add File: ${path}\n${marked("+", text)}${END_OF_PATCH}`;

const MORE_TOOLS = nameList(`
  view_image write_stdin update_plan list_agent_models tool_search web_search send_input
  wait_agent close_agent resume_agent request_user_input create_goal get_goal update_goal`);
const MCP_TOOL: Tool = { ...NOTE_TOOL, result: { content: [{ type: "text", text: WORDS.reply }] } };

/** Lookaround and backreferences, which Rust's regexes lack. */
const NOT_IN_RUST = /(?<!\\)(?:\(\?<?[=!]|\\[1-9])/;

function readCodexMatcher(matcher: string): Pattern {
  if (matcher === "" || matcher === "*") return EVERYTHING;
  if (/^[\w|]+$/.test(matcher)) return { kind: "list", names: matcher.split("|") };
  if (NOT_IN_RUST.test(matcher)) return { kind: "invalid" };
  const source = matcher
    .replace(/\(\?[ims]+\)/g, "")
    .replace(/\(\?(?:[ims]+:|P<\w+>)/g, "(?:")
    .replaceAll("\\A", "^")
    .replaceAll("\\z", "$");
  return regexPattern(source, /\(\?[ms]*i[ms]*[):]/.test(matcher) ? "i" : "");
}

export const codexCatalog: Catalog = {
  title: "Codex",
  common: sessionFields,
  tools: () => ({
    Bash: {
      ...SHELL_TOOL,
      mistakenAs: ["exec_command", "shell_command", "local_shell"],
      result: WORDS.content,
    },
    apply_patch: {
      does: ["write", "edit"],
      inputFor: ({ short, content, old }) => ({
        command: old === undefined ? patchAdding(short, content) : patchUpdating(short, old, content),
      }),
      frame: { linePrefix: "+", ending: END_OF_PATCH },
      input: { command: patchUpdating(NOTES) },
      inputGrows: ["command"],
      result: "Success. Updated the following files:\nM notes.txt\n",
      aliases: ["Edit", "Write"],
    },
    spawn_agent: { does: ["delegate"], input: { message: WORDS.prompt }, aliases: ["Agent"] },
    mcp__notes__save_note: MCP_TOOL,
  }),
  otherTool: MCP_TOOL,
  moreTools: MORE_TOOLS,
  mcpName: /^mcp__.+__./,
  readMatcher: readCodexMatcher,
  // It has no tool that reads, and PermissionRequest fires only where it asks for approval.
  fires: { command: ["PreToolUse"], write: ["PreToolUse"], prompt: ["UserPromptSubmit"] },
  events: {
    PreToolUse: { role: "tool", fields: TOOL_USE, tool: TOOL_CALL },
    PermissionRequest: { role: "permission", fields: TURN, tool: TOOL_CALL },
    PostToolUse: { role: "result", fields: TOOL_USE, tool: { ...TOOL_CALL, result: ["tool_response"] } },
    UserPromptSubmit: { role: "prompt", fields: { ...TURN, prompt: WORDS.prompt } },
    Stop: { role: "stop", fields: STOP },
    SubagentStart: { fields: { ...TURN, agent_id: "a1" }, ...AGENT_TYPE },
    SubagentStop: {
      role: "stop",
      fields: ({ transcript }) => ({ ...STOP, agent_id: "a1", agent_transcript_path: transcript }),
      ...AGENT_TYPE,
    },
    SessionStart: {
      role: "start",
      fields: SESSION,
      matches: oneOf("source", "startup resume clear compact fork"),
    },
    SessionEnd: { role: "end", matches: oneOf("reason", "other") },
    PreCompact: COMPACTION,
    PostCompact: COMPACTION,
    Interrupt: { fields: TURN },
    PreModelRequest: { fields: modelRequest },
    PostModelRequest: {
      fields: (place) => ({
        ...modelRequest(place),
        status: "completed",
        error: null,
        token_usage: { input_tokens: 1, cached_input_tokens: 0, output_tokens: 1, total_tokens: 2 },
        response_id: "1",
      }),
    },
  },
};
