import type { Caller } from "../caller.js";
import { agentWith } from "../from-catalog.js";
import { readCodexAnswer } from "./answer.js";
import { codexCatalog } from "./catalog.js";
import { codexConfigs } from "./configs.js";

export const codex: Caller = {
  name: "codex",
  ...agentWith(codexCatalog),
  configs: codexConfigs,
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
  readAnswer: readCodexAnswer,
  warnings: [],
  isMeasured: true,
  timeoutSeconds: 600,
  dropsUnreadIn: "0.144.1 to 0.145.0",
  writesFirstIn: "up to 0.154.0",
};
