import type { Caller } from "../caller.js";
import { eventsOf } from "../from-catalog.js";
import { readClaudeAnswer } from "./answer.js";
import { claudeCatalog } from "./catalog.js";
import { claudeConfigs } from "./configs.js";

export const claude: Caller = {
  name: "claude",
  ...eventsOf(claudeCatalog),
  configs: claudeConfigs,
  defaultEvent: "PreToolUse",
  stdin: "socket",
  finalNewline: true,
  shell: "sh",
  variables: ({ project, plugin }) => ({
    CLAUDECODE: "1",
    CLAUDE_PROJECT_DIR: project,
    ...(plugin && { CLAUDE_PLUGIN_ROOT: plugin.root, CLAUDE_PLUGIN_DATA: plugin.data }),
  }),
  readAnswer: readClaudeAnswer,
  warnings: ["blocked-writer"],
  isMeasured: true,
  fillsArguments: true,
  timeoutSeconds: 600,
  outputWaitSeconds: 0.5,
};
