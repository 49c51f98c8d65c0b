import type { Caller } from "../caller.js";
import { eventsOf } from "../from-catalog.js";
import { readCopilotAnswer } from "./answer.js";
import { copilotCatalog } from "./catalog.js";
import { copilotConfigs } from "./configs.js";

export const copilot: Caller = {
  name: "copilot",
  ...eventsOf(copilotCatalog),
  configs: copilotConfigs,
  defaultEvent: "preToolUse",
  stdin: "unknown",
  finalNewline: false,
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
  warnings: ["blocked-writer"],
  isMeasured: false,
  timeoutSeconds: 30,
};
