import type { Caller } from "../caller.js";
import { eventsOf } from "../from-catalog.js";
import { readCursorAnswer } from "./answer.js";
import { cursorCatalog } from "./catalog.js";
import { cursorConfigs } from "./configs.js";

export const cursor: Caller = {
  name: "cursor",
  ...eventsOf(cursorCatalog),
  configs: cursorConfigs,
  defaultEvent: "preToolUse",
  stdin: "unknown",
  finalNewline: false,
  shell: "account",
  variables: ({ project, plugin }) => ({
    CURSOR_PROJECT_DIR: project,
    CLAUDE_PROJECT_DIR: project,
    ...(plugin && { CURSOR_PLUGIN_ROOT: plugin.root, CLAUDE_PLUGIN_ROOT: plugin.root }),
  }),
  readAnswer: readCursorAnswer,
  warnings: ["blocked-writer"],
  isMeasured: false,
};
