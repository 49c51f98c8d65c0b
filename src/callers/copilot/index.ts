import type { Caller } from "../caller.js";
import { agentWith } from "../from-catalog.js";
import { copilotCatalog } from "./catalog.js";
import { copilotConduct } from "./conduct.js";
import { copilotConfigs } from "./configs.js";
import { copilotOffline } from "./offline.js";
import { copilotTranscript } from "./transcript.js";

/** Above every real process id, so that a hook that signals the agent reaches no one. */
const NO_PROCESS = "4194304";

export const copilot: Caller = {
  name: "copilot",
  ...agentWith(copilotCatalog),
  configs: copilotConfigs,
  transcript: copilotTranscript,
  stdin: "pipe",
  shell: "bash",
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
  ...copilotConduct,
  folder: "project",
  isMeasured: true,
  offline: copilotOffline,
};
