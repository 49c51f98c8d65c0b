import type { Caller } from "../caller.js";
import { agentWith } from "../from-catalog.js";
import { agyCatalog } from "./catalog.js";
import { agyConduct } from "./conduct.js";
import { agyConfigs } from "./configs.js";

export const agy: Caller = {
  name: "agy",
  ...agentWith(agyCatalog),
  configs: agyConfigs,
  stdin: "unknown",
  shell: "sh",
  variables: () => ({}),
  ...agyConduct,
  folder: "project",
  isMeasured: false,
};
