import type { Caller } from "../caller.js";
import { documentedEffects } from "../documented-effects.js";
import { eventsOf } from "../from-catalog.js";
import { readAgyAnswer } from "./answer.js";
import { agyCatalog } from "./catalog.js";

export const agy: Caller = {
  name: "agy",
  ...eventsOf(agyCatalog),
  defaultEvent: "PreToolUse",
  stdin: "unknown",
  finalNewline: false,
  shell: "sh",
  variables: () => ({}),
  readAnswer: readAgyAnswer,
  warnings: ["blocked-writer"],
  effects: {
    ...documentedEffects("Antigravity"),
    "cannot-start": "Antigravity gets no answer from the hook.",
    "bad-output":
      "By its documentation Antigravity needs one JSON object, which on PreToolUse holds a decision.",
  },
};
