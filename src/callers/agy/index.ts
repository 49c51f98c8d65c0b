import type { Caller } from "../caller.js";
import { eventsOf } from "../from-catalog.js";
import { readAgyAnswer } from "./answer.js";
import { agyCatalog } from "./catalog.js";
import { agyConfigs } from "./configs.js";

export const agy: Caller = {
  name: "agy",
  ...eventsOf(agyCatalog),
  configs: agyConfigs,
  defaultEvent: "PreToolUse",
  stdin: "unknown",
  finalNewline: false,
  shell: "sh",
  variables: () => ({}),
  readAnswer: readAgyAnswer,
  warnings: ["blocked-writer"],
  isMeasured: false,
  timeoutSeconds: 30,
};
