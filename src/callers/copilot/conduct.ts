import { ALLOW } from "../answers.js";
import { decidedBy, strictestOf } from "../combine.js";
import type { Conduct } from "../conduct.js";
import { copilotSpellings, stepOf } from "./abilities.js";
import { readCopilotAnswer } from "./answer.js";

export const copilotConduct: Conduct = {
  readAnswer: readCopilotAnswer,
  combine(event, answers) {
    const step = stepOf(event);
    if (step !== "permission" && step !== "prompt" && step !== "stop") return strictestOf(answers, "first");
    // Each key takes its last value, so a later hook can undo a refusal.
    const last = answers.findLast(
      ({ decision, approves, withdraws }) => decision !== "allow" || approves || withdraws,
    );
    const decided = decidedBy(answers.find(({ isFinal }) => isFinal) ?? last ?? ALLOW, []);
    return { ...decided, context: answers.findLast(({ context }) => context)?.context };
  },
  stopsAfter: (event, { decision, isFinal = false }) =>
    isFinal || (decision !== "allow" && ["tool", "result"].includes(stepOf(event) ?? "")),
  limitOf: (_, registered) => registered ?? 30,
  contextLimitOf: (event) => (stepOf(event) === "result" ? { most: 10_240, unit: "characters" } : undefined),
  spellingsOf: copilotSpellings,
};
