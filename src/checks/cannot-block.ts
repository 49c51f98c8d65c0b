import { buriesAnswer } from "../callers/answers.js";
import type { Answer } from "../callers/conduct.js";
import { generic } from "../callers/generic/index.js";
import { isGate } from "../callers/selection.js";
import { answerIn, type Trial } from "../run/trial.js";
import type { Check } from "./check.js";
import { holdsBack } from "./shared/firing.js";
import { nativeLadderOf } from "./shared/ladder.js";
import { printedBy } from "./shared/wording.js";
import { obstacleIn } from "./wrong-decision.js";

interface Unheard {
  meant: "deny" | "ask";
  answer: Answer;
}

/** A refusal in JSON that does not parse. */
const REFUSAL_TEXT = /"(?:permissionDecision|decision|permission|behavior)"\s*:\s*"(?:deny|block)"/i;

export const cannotBlock: Check<Unheard> = {
  after: ["cannot-start", "socket-stdin"],

  async find(proof) {
    const { settings, base } = proof;
    const { caller, event } = settings;
    // Elsewhere, exit 2 is also how a hook shows a message.
    const isAsked = isGate(caller.roleOf(event)) || holdsBack(base.event.expect);
    if (!isAsked || caller.name === "generic" || proof.fails("cannot-start")) return [];
    const [trial] = await nativeLadderOf(proof);
    const meant = obstacleIn(trial, settings) === undefined ? await meaningOf(trial, event) : "allow";
    if (meant === "allow") return [];
    const answer = await answerIn(trial, settings);
    return answer.decision === "allow"
      ? [{ trial, meant, answer, explains: ["wrong-decision", "bad-output"] }]
      : [];
  },

  message({ trial, meant, answer }, { caller, event, handling }) {
    const form =
      trial.exitStatus === 2 && trial.stdout.text.trim() === ""
        ? "exit 2"
        : `${printedBy(trial)} at exit ${trial.exitStatus}`;
    const cause = handling.isAsync
      ? `it is registered as async, so ${caller.title} does not wait for it`
      : (answer.rejection ?? `${caller.title} does not take ${form} for that on ${event}`);
    return `The hook ${meant === "ask" ? "asks the user" : "refuses"}, and ${caller.title} carries on: ${cause}.`;
  },

  consequence: () => "guard-open",
  effect: ({ meant }) =>
    `What the hook ${meant === "ask" ? "asks about" : "refuses"} goes ahead all the same.`,

  fix({ meant }, { caller, event, handling }) {
    if (handling.isAsync) return "Take the async setting out of the hook's registration.";
    const spelling = caller.spellingsOf(event)[meant];
    if (spelling !== undefined) return `On ${event}, say it like this:\n  ${spelling}`;
    return meant === "ask"
      ? `${caller.title} cannot ask on ${event}. Refuse instead.`
      : `Nothing can be refused on ${event}. Register the hook for an event that comes before the action.`;
  },
};

/** What the hook says, in the dialect of any agent. */
export async function meaningOf(
  { exitStatus, stdout, stderr }: Trial,
  event: string,
): Promise<Answer["decision"]> {
  const { decision, rejection } = await generic.readAnswer(event, {
    exitStatus,
    stdout: stdout.text,
    stderr: stderr.text,
  });
  const isGarbled = rejection !== undefined || buriesAnswer(stdout.text);
  return isGarbled && REFUSAL_TEXT.test(stdout.text) ? "deny" : decision;
}
