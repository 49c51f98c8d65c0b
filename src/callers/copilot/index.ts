import type { Caller } from "../caller.js";
import { agentWith } from "../from-catalog.js";
import { readCopilotAnswer } from "./answer.js";
import { copilotCatalog } from "./catalog.js";
import { copilotConfigs } from "./configs.js";

export const copilot: Caller = {
  name: "copilot",
  ...agentWith(copilotCatalog),
  configs: copilotConfigs,
  stdin: "unknown",
  shell: "bash",
  variables: ({ project, plugin }) => ({
    COPILOT_PROJECT_DIR: project,
    CLAUDE_PROJECT_DIR: project,
    ...(plugin && {
      PLUGIN_ROOT: plugin.root,
      COPILOT_PLUGIN_ROOT: plugin.root,
      CLAUDE_PLUGIN_ROOT: plugin.root,
    }),
  }),
  readAnswer: readCopilotAnswer,
  isMeasured: false,
  timeoutSeconds: 30,
};
