import { ALLOW, decidedBy, strictestOf } from "../answers.js";
import { defineAgent, NO_PROCESS } from "../define-agent.js";
import { copilotSpellings, readCopilotAnswer, stepOf } from "./answer.js";
import { copilotCatalog } from "./catalog.js";
import { copilotLoading } from "./loading.js";
import { copilotHistory, copilotOffline, copilotTranscript } from "./session.js";

const HOOK_FILES = "hooks/**/*.json";

export const copilot = defineAgent({
  name: "copilot",
  catalog: copilotCatalog,
  configs: {
    project: [
      {
        folder: ".github",
        files: [HOOK_FILES, "copilot/settings.json", "copilot/settings.local.json", "hooks.json"],
        isReversed: true,
      },
      { folder: ".copilot", files: [HOOK_FILES] },
    ],
    borrows: [{ folder: ".claude", files: ["settings.json", "settings.local.json"] }],
    home: {
      folder: ".copilot",
      files: [HOOK_FILES, "hooks.json", "settings.json", "config.json"],
      movedBy: { variable: "COPILOT_HOME" },
    },
    managed: { folder: "/etc/github-copilot", files: ["policy.d/*.json"] },
    unread: [".copilot", ".github/hooks.json", "~/.copilot/hooks.json", "~/.copilot/config.json"],
    loading: copilotLoading,
    dialect: {
      commandKeys: ["linux", "bash", "command"],
      programKey: "exec",
      timeoutKeys: ["timeoutSec", "timeout"],
      takes: ["env", "cwd"],
    },
    signs: { hasVersion: true, keys: ["bash", "powershell", "exec", "timeoutSec"] },
    homeManager: {
      programs: ["github-copilot-cli"],
      options: [{ option: "settings", holds: "config", makes: "github-copilot-cli-config.json" }],
    },
  },
  readAnswer: readCopilotAnswer,
  spellings: copilotSpellings,
  combine(event, answers) {
    const step = stepOf(event);
    if (step !== "permission" && step !== "prompt" && step !== "stop") return strictestOf(answers, "first");
    // Each key takes its last value, so a later hook can undo a refusal.
    const last = answers.findLast(
      ({ decision, approves, withdraws }) => decision !== "allow" || approves || withdraws,
    );
    const decided = decidedBy(answers.find(({ isFinal }) => isFinal) ?? last ?? ALLOW, []);
    return { ...decided, context: answers.findLast(({ context }) => context)?.context };
  },
  stopsAfter: (event, { decision, isFinal = false }) =>
    isFinal || (decision !== "allow" && ["tool", "result"].includes(stepOf(event) ?? "")),
  limitOf: (_, registered) => registered ?? 30,
  contextLimitOf: (event) => (stepOf(event) === "result" ? { most: 10_240, unit: "characters" } : undefined),
  // Whether the user sees stderr has not been measured.
  shows: (event, stream) => stream === "stderr" || stepOf(event) === undefined,
  offline: copilotOffline,
  transcript: copilotTranscript,
  history: copilotHistory,
  stdin: "pipe",
  shell: "bash",
  // The hooks before and after a tool take turns, even where the tools do not.
  overlaps: (event) => stepOf(event) === "permission",
  variables: ({ project, plugin }) => ({
    COPILOT_PROJECT_DIR: project,
    CLAUDE_PROJECT_DIR: project,
    // The folder of the hook's config, which is taken to be the usual one.
    COPILOT_HOOK_DIR: plugin ? `${plugin.root}/hooks` : `${project}/.github/hooks`,
    COPILOT_CLI: "1",
    COPILOT_CLI_BINARY_VERSION: "1.0.102",
    COPILOT_LOADER_PID: NO_PROCESS,
    // With these, git refuses a bare repository that it is not pointed at.
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "safe.bareRepository",
    GIT_CONFIG_VALUE_0: "explicit",
    ...(plugin && {
      PLUGIN_ROOT: plugin.root,
      COPILOT_PLUGIN_ROOT: plugin.root,
      CLAUDE_PLUGIN_ROOT: plugin.root,
      COPILOT_PLUGIN_DATA: plugin.data,
      CLAUDE_PLUGIN_DATA: plugin.data,
    }),
  }),
});
