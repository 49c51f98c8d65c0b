import type { Caller } from "../caller.js";
import { agentWith } from "../from-catalog.js";
import { readCursorAnswer } from "./answer.js";
import { cursorCatalog } from "./catalog.js";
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
  readAnswer: readCursorAnswer,
  isMeasured: false,
};
