import type { Catalog, EventShape } from "../../events/catalog.js";
import { nameList, oneOf, sessionFields, sessionOf, TOOL_CALL, WORDS } from "../../events/catalog.js";
import { EVERYTHING, type Pattern, regexPattern } from "../../events/matcher.js";
import { claudeTools, MCP_TOOL, MORE_TOOLS } from "./tools.js";

const MODE = { prompt_id: "00000000-0000-4000-8000-000000000001", permission_mode: "default" };
const TURN = {
  ...MODE,
  effort: { level: "high" },
  model: "claude-opus",
  context_window: { context_window_size: 200000 },
};
const TOOL_USE = { ...TURN, tool_use_id: "toolu_01" };
const STOP = {
  ...TURN,
  background_tasks: [],
  session_crons: [],
  stop_hook_active: false,
  last_assistant_message: WORDS.reply,
};
const TASK: EventShape = { fields: { task_id: "1", task_subject: "Tidy", task_description: WORDS.prompt } };

const AGENT_TYPE = { matches: oneOf("agent_type", "general-purpose Explore Plan"), isOpen: true };
const COMPACTION = oneOf("trigger", "manual auto");
const MODEL_SWITCH = {
  fields: { from_model: "claude-sonnet" },
  matches: oneOf("to_model", "claude-opus"),
  isOpen: true,
};
const MCP_SERVER = { matches: oneOf("mcp_server_name", "notes"), isOpen: true };
const API_ERRORS = `
  rate_limit server_error authentication_failed billing_error invalid_request max_output_tokens unknown
  overloaded model_not_found oauth_org_not_allowed account_on_hold verification_required
  cloud_credential_error`;
const NOTIFICATIONS = `
  idle_prompt permission_prompt auth_success elicitation_dialog elicitation_url_dialog
  elicitation_complete elicitation_response agent_needs_input agent_completed quota_auto_resume_fired
  quota_auto_resume_stale quota_auto_resume_disabled plugin_notification`;

function readMatcher(matcher: string): Pattern {
  if (matcher === "" || matcher === "*") return EVERYTHING;
  if (!/^[\w|, -]+$/.test(matcher)) return regexPattern(matcher);
  return { kind: "list", names: matcher.split(/[|,]/).map((name) => name.trim()) };
}

export const claudeCatalog: Catalog = {
  title: "Claude Code",
  common: sessionFields,
  tools: claudeTools,
  otherTool: MCP_TOOL,
  moreTools: MORE_TOOLS,
  optionalFields: nameList(
    "agent_id agent_type run_in_background timeout dangerouslyDisableSandbox model isolation limit offset glob args",
  ),
  mcpName: /^mcp__.+__./,
  readMatcher,
  events: {
    PreToolUse: { role: "tool", fields: TOOL_USE, tool: TOOL_CALL },
    PostToolUse: {
      role: "result",
      fields: { ...TOOL_USE, duration_ms: 12 },
      tool: { ...TOOL_CALL, result: ["tool_response"] },
    },
    PostToolUseFailure: {
      role: "result",
      fields: { ...TOOL_USE, error: WORDS.error, is_interrupt: false, duration_ms: 12 },
      tool: TOOL_CALL,
      grows: ["error"],
    },
    PostToolBatch: {
      fields: {
        ...MODE,
        tool_calls: [
          {
            tool_name: "Bash",
            tool_input: { command: WORDS.command },
            tool_use_id: "toolu_01",
            tool_response: WORDS.content,
          },
        ],
      },
    },
    // It fires only where the user's settings would show a prompt.
    PermissionRequest: {
      role: "permission",
      fields: { ...TURN, permission_suggestions: [] },
      tool: TOOL_CALL,
    },
    PermissionDenied: { fields: { ...TOOL_USE, reason: "Not allowed" }, tool: TOOL_CALL },
    PreSkillShellCommand: { role: "tool", tool: TOOL_CALL },
    Interrupt: { fields: { source: "user", reason: "stop" } },
    UserPromptSubmit: { role: "prompt", fields: { ...MODE, prompt: WORDS.prompt } },
    UserPromptExpansion: {
      fields: { ...MODE, expansion_type: "slash_command", command_args: "", prompt: "/tidy" },
      matches: oneOf("command_name", "tidy"),
      isOpen: true,
      grows: ["prompt"],
    },
    Stop: { role: "stop", fields: STOP },
    StopFailure: {
      fields: { last_assistant_message: WORDS.error },
      matches: oneOf("error", API_ERRORS),
    },
    SubagentStart: { fields: { agent_id: "a1" }, ...AGENT_TYPE },
    SubagentStop: {
      role: "stop",
      fields: ({ transcript }) => ({ ...STOP, agent_id: "a1", agent_transcript_path: transcript }),
      ...AGENT_TYPE,
    },
    SessionStart: { role: "start", matches: oneOf("source", "startup resume clear compact fork") },
    SessionEnd: {
      role: "end",
      matches: oneOf("reason", "other clear resume logout prompt_input_exit"),
    },
    Setup: { matches: oneOf("trigger", "init maintenance") },
    Notification: {
      fields: { message: "Claude is waiting for your input" },
      matches: oneOf("notification_type", NOTIFICATIONS),
    },
    PreCompact: { fields: { custom_instructions: WORDS.prompt }, matches: COMPACTION, grows: null },
    PostCompact: { fields: { compact_summary: WORDS.reply }, matches: COMPACTION },
    MessageDisplay: { fields: { turn_id: "1", message_id: "1", index: 0, final: true, delta: WORDS.reply } },
    TaskCreated: TASK,
    TaskCompleted: TASK,
    TeammateIdle: { fields: { ...MODE, teammate_name: "reviewer", team_name: "notes" } },
    InstructionsLoaded: {
      fields: ({ file }) => ({ file_path: file, memory_type: "Project" }),
      matches: oneOf("load_reason", "session_start nested_traversal path_glob_match include compact"),
    },
    ConfigChange: {
      fields: ({ file }) => ({ file_path: file }),
      matches: oneOf("source", "project_settings user_settings local_settings policy_settings skills"),
    },
    PreModelSwitch: MODEL_SWITCH,
    PostModelSwitch: MODEL_SWITCH,
    DirectoryAdded: {
      fields: ({ home }) => ({ directory: home }),
      matches: oneOf("source", "slash_command register_repo_root"),
    },
    CwdChanged: { fields: ({ home, project }) => ({ old_cwd: home, new_cwd: project }) },
    FileChanged: { fields: ({ file }) => ({ file_path: file, event: "change" }) },
    WorktreeCreate: { fields: { name: "tidy-notes" } },
    WorktreeRemove: {
      fields: ({ project }) => ({ worktree_path: `${project}/.claude/worktrees/tidy-notes` }),
    },
    Elicitation: { fields: { message: "Which notes?", mode: "form" }, ...MCP_SERVER },
    ElicitationResult: { fields: { action: "accept", mode: "form", content: {} }, ...MCP_SERVER },
    statusLine: {
      common: (_, place) => sessionOf(place),
      fields: ({ project, cwd }) => ({
        model: { id: "claude-opus", display_name: "Opus" },
        workspace: { current_dir: cwd ?? project, project_dir: project },
        version: "2.1.0",
        output_style: { name: "default" },
        cost: {
          total_cost_usd: 0.01,
          total_duration_ms: 45000,
          total_lines_added: 1,
          total_lines_removed: 1,
        },
        context_window: {
          total_input_tokens: 16000,
          total_output_tokens: 400,
          context_window_size: 200000,
          used_percentage: 8,
          remaining_percentage: 92,
        },
      }),
    },
  },
};
