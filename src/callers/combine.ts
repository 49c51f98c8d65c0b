import { ALLOW } from "./answers.js";
import type { Answer } from "./conduct.js";

type Reasons = "first" | "last" | "all";

/** A denial beats a question, which beats an approval. `reasons` says whose the model gets. */
export function strictestOf(answers: readonly Answer[], reasons: Reasons): Answer {
  const winner =
    answers.find(({ isFinal }) => isFinal) ??
    answers.find(({ decision }) => decision === "deny") ??
    answers.find(({ decision }) => decision === "ask") ??
    answers.find(({ approves }) => approves) ??
    ALLOW;
  const given = answers.filter(({ decision }) => decision === winner.decision).map(({ reason }) => reason);
  const reason = reasons === "all" ? joined(given) : given.at(reasons === "first" ? 0 : -1);
  return decidedBy({ ...winner, reason }, answers);
}

/** One hook's decision, with the context of all and the last input. */
export function decidedBy({ decision, approves, reason }: Answer, answers: readonly Answer[]): Answer {
  const context = joined(answers.map((answer) => answer.context));
  const input = decision === "deny" ? undefined : answers.findLast((answer) => answer.input)?.input;
  return { decision, approves, reason, context, input };
}

export const joined = (texts: readonly (string | undefined)[]): string | undefined =>
  texts.filter(Boolean).join("\n") || undefined;
