import type { Caller } from "../caller.js";
import { agentWith } from "../from-catalog.js";
import { cursorCatalog } from "./catalog.js";
import { cursorConduct } from "./conduct.js";
import { cursorConfigs } from "./configs.js";

export const cursor: Caller = {
  name: "cursor",
  ...agentWith(cursorCatalog),
  configs: cursorConfigs,
  stdin: "unknown",
  shell: "account",
  variables: ({ project, plugin }) => ({
    CURSOR_PROJECT_DIR: project,
    CLAUDE_PROJECT_DIR: project,
    ...(plugin && { CURSOR_PLUGIN_ROOT: plugin.root, CLAUDE_PLUGIN_ROOT: plugin.root }),
  }),
  ...cursorConduct,
  folder: "project",
  isMeasured: false,
};
