import { dirname, join } from "node:path";
import { NOWHERE, sampleFields } from "../../events/catalog.js";
import { entryOf, valueAt } from "../../support/json.js";
import { decidedBy, strictestOf } from "../answers.js";
import { defineAgent, NO_PROCESS, PLAIN_DIALECT } from "../define-agent.js";
import { claudeSpellings, ENDING_EVENTS, PLAIN_CONTEXT_EVENTS, readClaudeAnswer } from "./answer.js";
import { claudeCatalog } from "./catalog.js";
import { deadCondition, meetsCondition } from "./condition.js";
import { CLAUDE_REFUSES, claudeLoading } from "./loading.js";
import { claudeHistory, claudeOffline, claudeTranscript } from "./session.js";

const files = ["settings.json", "settings.local.json"];

/** Their hooks may leave `export` lines for the agent's shell. */
const WITH_ENV_FILE = ["SessionStart", "Setup", "CwdChanged", "FileChanged"];

const SHORT_LIMITS: Readonly<Record<string, number>> = {
  UserPromptSubmit: 30,
  MessageDisplay: 10,
  SessionEnd: 1.5,
};
const LONGEST_SESSION_END = 60;

export const claude = defineAgent({
  name: "claude",
  catalog: claudeCatalog,
  configs: {
    project: [{ folder: ".claude", files: [...files, "hooks.json"] }],
    home: { folder: ".claude", files, movedBy: { variable: "CLAUDE_CONFIG_DIR" } },
    managed: {
      folder: "/etc/claude-code",
      onMac: "/Library/Application Support/ClaudeCode",
      files: ["managed-settings.json", "managed-settings.d/*.json"],
    },
    unread: [".claude/hooks.json", "~/.claude/settings.local.json"],
    loading: claudeLoading,
    dialect: {
      ...PLAIN_DIALECT,
      programKey: "command",
      strict: true,
      asyncKeys: ["async", "asyncRewake"],
      wakingKey: "asyncRewake",
      failsClosedBy: ["onFailure", "block"],
      conditionKey: "if",
      envFiles: files,
      refuses: CLAUDE_REFUSES,
      loneHandlers: ["statusLine"],
    },
    plugins: {
      manifest: ".claude-plugin/plugin.json",
      declaredHooks: "add",
      placeholder: /PLUGIN_ROOT/,
      marker: "CLAUDE_PLUGIN_ROOT",
      marketplace: ".claude-plugin/marketplace.json",
      enabledBy: "enabledPlugins",
      installedIn: "plugins",
      register: "installed_plugins.json",
    },
    frontMatter: {
      skills: { skillsOnly: true },
      commands: {},
      agents: { renames: { Stop: "SubagentStop" }, isIgnoredInPlugins: true },
    },
    signs: { hasVersion: false },
    homeManager: {
      programs: ["claude-code"],
      options: [
        { option: "settings", holds: "config", makes: "claude-code-settings(-directory/settings)?.json" },
        { option: "plugins", holds: "plugins" },
      ],
    },
  },
  readAnswer: readClaudeAnswer,
  spellings: claudeSpellings,
  combine(event, answers) {
    // The first to finish decides there, and that may be the one that approves.
    const approval = event === "PermissionRequest" ? answers.find(({ approves }) => approves) : undefined;
    if (approval !== undefined) return decidedBy(approval, [approval]);
    return strictestOf(answers, ENDING_EVENTS.includes(event) ? "all" : "last");
  },
  mergesEqual: "last",
  limitOf(event, registered) {
    const seconds = registered ?? entryOf(SHORT_LIMITS, event) ?? 600;
    return event === "SessionEnd" ? Math.min(seconds, LONGEST_SESSION_END) : seconds;
  },
  contextLimitOf: () => ({ most: 10_000, unit: "characters" }),
  outputWaitSeconds: 0.5,
  // What it does with the output of the rarer events has not been measured.
  shows: (event, stream) =>
    (stream === "stdout" && PLAIN_CONTEXT_EVENTS.includes(event)) ||
    entryOf(claudeCatalog.events, event)?.role === undefined,
  offline: claudeOffline,
  transcript: claudeTranscript,
  history: claudeHistory,
  meets: meetsCondition,
  deadCondition,
  stdin: "socket",
  finalNewline: true,
  folder: "current",
  worktreeFolder: ".claude/worktrees/tidy-notes",
  // For tools that only read. Commands that may change something take turns.
  overlaps: (event) => ["PreToolUse", "PostToolUse", "PostToolUseFailure"].includes(event),
  mayLackTranscript: (event) => ["SessionStart", "InstructionsLoaded", "UserPromptSubmit"].includes(event),
  fillsArguments: true,
  variables: ({ project, plugin, sessionId, transcript }, event) => ({
    CLAUDECODE: "1",
    CLAUDE_PROJECT_DIR: project,
    CLAUDE_CODE_SESSION_ID: sessionId,
    // As at a terminal, where most hooks run.
    CLAUDE_CODE_ENTRYPOINT: "cli",
    CLAUDE_CODE_SESSION_ATTENDED: "1",
    CLAUDE_CODE_CHILD_SESSION: "1",
    CLAUDE_PID: NO_PROCESS,
    AI_AGENT: "claude-code_2-1-358_harness",
    COREPACK_ENABLE_AUTO_PIN: "0",
    NoDefaultCurrentDirectoryInExePath: "1",
    ...effortOn(event),
    // The folder exists, and the hook makes the file.
    ...(WITH_ENV_FILE.includes(event ?? "") && {
      CLAUDE_ENV_FILE: join(dirname(transcript), "session-env.sh"),
    }),
    ...(plugin && { CLAUDE_PLUGIN_ROOT: plugin.root, CLAUDE_PLUGIN_DATA: plugin.data }),
  }),
});

/** The variable repeats the event's own field, where it has one. */
function effortOn(event = ""): Record<string, string> {
  const fields = sampleFields(entryOf(claudeCatalog.events, event) ?? {}, NOWHERE);
  const level = valueAt(fields, ["effort", "level"]);
  return typeof level === "string" ? { CLAUDE_EFFORT: level } : {};
}
