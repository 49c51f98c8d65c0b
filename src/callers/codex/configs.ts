import { type Configs, PLAIN_DIALECT } from "../configs.js";

const files = ["hooks.json", "config.toml"];

export const codexConfigs: Configs = {
  project: [{ folder: ".codex", files }],
  home: { folder: ".codex", files, movedBy: { variable: "CODEX_HOME" } },
  dialect: {
    ...PLAIN_DIALECT,
    strict: true,
    refuses: ["a comment", "a trailing comma", "a byte order mark"],
    onlyKeys: ["hooks", "description"],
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
      { option: "settings", holds: "config", makes: "codex-config" },
      { option: "hooks", holds: "events", makes: "codex-hooks" },
    ],
    profiles: ["profiles", "settings.profiles"],
  },
};
