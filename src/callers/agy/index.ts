import type { Caller } from "../caller.js";
import { agentWith } from "../from-catalog.js";
import { readAgyAnswer } from "./answer.js";
import { agyCatalog } from "./catalog.js";
import { agyConfigs } from "./configs.js";

export const agy: Caller = {
  name: "agy",
  ...agentWith(agyCatalog),
  configs: agyConfigs,
  stdin: "unknown",
  shell: "sh",
  variables: () => ({}),
  readAnswer: readAgyAnswer,
  isMeasured: false,
  timeoutSeconds: 30,
};
