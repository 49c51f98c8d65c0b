import type { Caller } from "../caller.js";
import { agentWith } from "../from-catalog.js";
import { copilotCatalog } from "./catalog.js";
import { copilotConduct } from "./conduct.js";
import { copilotConfigs } from "./configs.js";

export const copilot: Caller = {
  name: "copilot",
  ...agentWith(copilotCatalog),
  configs: copilotConfigs,
  stdin: "pipe",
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
  ...copilotConduct,
  folder: "project",
  isMeasured: true,
};
