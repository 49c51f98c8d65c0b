import { entryOf } from "../../events/catalog.js";
import { decidedBy, strictestOf } from "../combine.js";
import type { Conduct } from "../conduct.js";
import { claudeSpellings, ENDING_EVENTS } from "./abilities.js";
import { readClaudeAnswer } from "./answer.js";

const SHORT_LIMITS: Readonly<Record<string, number>> = {
  UserPromptSubmit: 30,
  MessageDisplay: 10,
  SessionEnd: 1.5,
};
const LONGEST_SESSION_END = 60;

export const claudeConduct: Conduct = {
  readAnswer: readClaudeAnswer,
  combine(event, answers) {
    // The first to finish decides there, and that may be the one that approves.
    const approval = event === "PermissionRequest" ? answers.find(({ approves }) => approves) : undefined;
    if (approval !== undefined) return decidedBy(approval, [approval]);
    return strictestOf(answers, ENDING_EVENTS.includes(event) ? "all" : "last");
  },
  mergesEqual: "last",
  limitOf(event, registered) {
    const seconds = registered ?? entryOf(SHORT_LIMITS, event) ?? 600;
    return event === "SessionEnd" ? Math.min(seconds, LONGEST_SESSION_END) : seconds;
  },
  contextLimitOf: () => ({ most: 10_000, unit: "characters" }),
  spellingsOf: claudeSpellings,
  outputWaitSeconds: 0.5,
};
