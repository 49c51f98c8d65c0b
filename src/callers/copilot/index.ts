import type { Caller } from "../caller.js";
import { documentedEffects } from "../documented-effects.js";
import { eventsOf } from "../from-catalog.js";
import { readCopilotAnswer } from "./answer.js";
import { copilotCatalog } from "./catalog.js";

export const copilot: Caller = {
  name: "copilot",
  ...eventsOf(copilotCatalog),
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
  effects: {
    ...documentedEffects("Copilot CLI"),
    "cannot-start":
      "By its documentation Copilot CLI denies the tool on preToolUse, and carries on after other events.",
    "bad-output": "By its documentation Copilot CLI carries on as though the hook had printed nothing.",
  },
};
