import type { Configs } from "../configs.js";
import { copilotLoading } from "./loading.js";

const HOOK_FILES = "hooks/**/*.json";

export const copilotConfigs: Configs = {
  project: [
    {
      folder: ".github",
      files: [HOOK_FILES, "copilot/settings.json", "copilot/settings.local.json", "hooks.json"],
      isReversed: true,
    },
    { folder: ".copilot", files: [HOOK_FILES] },
  ],
  borrows: [{ folder: ".claude", files: ["settings.json", "settings.local.json"] }],
  home: {
    folder: ".copilot",
    files: [HOOK_FILES, "hooks.json", "settings.json", "config.json"],
    movedBy: { variable: "COPILOT_HOME" },
  },
  managed: { folder: "/etc/github-copilot", files: ["policy.d/*.json"] },
  unread: [".copilot", ".github/hooks.json", "~/.copilot/hooks.json", "~/.copilot/config.json"],
  loading: copilotLoading,
  dialect: {
    commandKeys: ["linux", "bash", "command"],
    programKey: "exec",
    timeoutKeys: ["timeoutSec", "timeout"],
    takes: ["env", "cwd"],
  },
  signs: { hasVersion: true, keys: ["bash", "powershell", "exec", "timeoutSec"] },
  homeManager: {
    programs: ["github-copilot-cli"],
    options: [{ option: "settings", holds: "config", makes: "github-copilot-cli-config.json" }],
  },
};
