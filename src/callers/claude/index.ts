import type { Caller } from "../caller.js";
import { agentWith } from "../from-catalog.js";
import { claudeCatalog } from "./catalog.js";
import { deadCondition, meetsCondition } from "./condition.js";
import { claudeConduct } from "./conduct.js";
import { claudeConfigs } from "./configs.js";

export const claude: Caller = {
  name: "claude",
  ...agentWith(claudeCatalog),
  configs: claudeConfigs,
  stdin: "socket",
  finalNewline: true,
  shell: "sh",
  variables: ({ project, plugin }) => ({
    CLAUDECODE: "1",
    CLAUDE_PROJECT_DIR: project,
    ...(plugin && { CLAUDE_PLUGIN_ROOT: plugin.root, CLAUDE_PLUGIN_DATA: plugin.data }),
  }),
  ...claudeConduct,
  folder: "current",
  meets: meetsCondition,
  deadCondition,
  isMeasured: true,
  fillsArguments: true,
};
