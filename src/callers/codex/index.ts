import type { Caller } from "../caller.js";
import { agentWith } from "../from-catalog.js";
import { codexCatalog } from "./catalog.js";
import { codexConduct } from "./conduct.js";
import { codexConfigs } from "./configs.js";
import { codexOffline } from "./offline.js";
import { codexTranscript } from "./transcript.js";

export const codex: Caller = {
  name: "codex",
  ...agentWith(codexCatalog),
  configs: codexConfigs,
  transcript: codexTranscript,
  stdin: "pipe",
  shell: "account",
  variables: ({ plugin }) => ({
    ...(plugin && {
      PLUGIN_ROOT: plugin.root,
      PLUGIN_DATA: plugin.data,
      CLAUDE_PLUGIN_ROOT: plugin.root,
      CLAUDE_PLUGIN_DATA: plugin.data,
    }),
  }),
  ...codexConduct,
  folder: "start",
  warnings: [],
  isMeasured: true,
  offline: codexOffline,
};
