import { entryOf } from "../../support/json.js";
import { strictestOf } from "../answers.js";
import { defineAgent, PLAIN_DIALECT } from "../define-agent.js";
import { codexLimitOf, codexSpellings, PROSE_EVENTS, readCodexAnswer, TURN_END_EVENTS } from "./answer.js";
import { codexApproval } from "./approval.js";
import { codexCatalog } from "./catalog.js";
import { CODEX_KEYS, CODEX_REFUSES, codexLoading } from "./loading.js";
import { codexHistory, codexOffline, codexTranscript } from "./session.js";

const files = ["hooks.json", "config.toml"];

export const codex = defineAgent({
  name: "codex",
  catalog: codexCatalog,
  configs: {
    project: [{ folder: ".codex", files }],
    home: { folder: ".codex", files, movedBy: { variable: "CODEX_HOME" } },
    managed: { folder: "/etc/codex", files: [...files, "requirements.toml", "managed_config.toml"] },
    loading: codexLoading,
    approval: codexApproval,
    dialect: {
      ...PLAIN_DIALECT,
      strict: true,
      zeroTimeout: 1,
      asyncKeys: ["async"],
      alwaysWaitsOn: ["SessionEnd"],
      failsClosedBy: ["onFailure", "block"],
      refuses: CODEX_REFUSES,
      onlyKeys: CODEX_KEYS,
      settings: ["state"],
      notifier: "notify",
    },
    plugins: {
      manifest: ".codex-plugin/plugin.json",
      declaredHooks: "replace",
      placeholder: /PLUGIN_ROOT/,
      installedIn: "plugins",
    },
    homeManager: {
      programs: ["codex"],
      options: [
        { option: "settings", holds: "config", makes: "codex-config", file: "config.toml" },
        { option: "hooks", holds: "events", makes: "codex-hooks" },
      ],
      profiles: ["profiles", "settings.profiles"],
    },
  },
  readAnswer: readCodexAnswer,
  spellings: codexSpellings,
  combine: (event, answers) => strictestOf(answers, TURN_END_EVENTS.includes(event) ? "all" : "first"),
  limitOf: codexLimitOf,
  contextLimitOf: () => ({ most: 10_000, unit: "bytes" }),
  dropsUnreadIn: "0.144.1 to 0.145.0",
  writesFirstIn: "up to 0.154.0",
  // What it does with the output of the rarer events has not been measured.
  shows: (event, stream) =>
    (stream === "stdout" && PROSE_EVENTS.includes(event)) ||
    entryOf(codexCatalog.events, event)?.role === undefined,
  offline: codexOffline,
  transcript: codexTranscript,
  history: codexHistory,
  stdin: "pipe",
  shell: "account",
  folder: "start",
  overlaps: (event) => ["PreToolUse", "PostToolUse"].includes(event),
  warnings: [],
  variables: ({ plugin }) => ({
    ...(plugin && {
      PLUGIN_ROOT: plugin.root,
      PLUGIN_DATA: plugin.data,
      CLAUDE_PLUGIN_ROOT: plugin.root,
      CLAUDE_PLUGIN_DATA: plugin.data,
    }),
  }),
});
