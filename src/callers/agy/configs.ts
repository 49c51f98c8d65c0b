import { type Configs, PLAIN_DIALECT } from "../configs.js";
import { geminiConfigs } from "../gemini/configs.js";

const { programs, when } = geminiConfigs.homeManager;

export const agyConfigs: Configs = {
  project: [{ folder: ".agents", files: ["hooks.json"] }],
  home: { folder: ".gemini/config", files: ["hooks.json"] },
  dialect: { ...PLAIN_DIALECT, settings: ["enabled"], namedSets: { switchKey: "enabled" } },
  homeManager: { programs, unless: when, options: [{ option: "settings.hooks", holds: "events" }] },
};
