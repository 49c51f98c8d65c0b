import { type Configs, PLAIN_DIALECT } from "../configs.js";
import { geminiConfigs } from "../gemini/configs.js";

const { programs, when } = geminiConfigs.homeManager;
const files = ["hooks.json", "plugins/*/hooks.json"];

export const agyConfigs: Configs = {
  project: [".agents", ".agent"].map((folder) => ({ folder, files })),
  home: { folder: ".gemini/config", files },
  dialect: { ...PLAIN_DIALECT, settings: ["enabled"], namedSets: { switchKey: "enabled" } },
  homeManager: { programs, unless: when, options: [{ option: "settings.hooks", holds: "events" }] },
};
