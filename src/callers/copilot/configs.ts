import type { Configs } from "../configs.js";

const files = ["hooks/*.json"];

export const copilotConfigs: Configs = {
  project: [".github", ".copilot"].map((folder) => ({ folder, files })),
  home: { folder: ".copilot", files, movedBy: { variable: "COPILOT_HOME" } },
  dialect: {
    commandKeys: ["bash", "command"],
    programKey: "exec",
    timeoutKeys: ["timeoutSec", "timeout"],
    takes: ["env", "cwd"],
    expandsEnv: true,
  },
  signs: { hasVersion: true, keys: ["bash", "powershell", "exec", "timeoutSec"] },
  homeManager: { programs: ["github-copilot-cli"], options: [{ option: "settings", holds: "config" }] },
};
