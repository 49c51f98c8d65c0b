import type { Answer } from "../callers/conduct.js";
import { answerIn } from "../run/trial.js";
import { tryParseJson, valueAt } from "../support/json.js";
import { printable, shortened } from "../support/printable.js";
import type { Check } from "./check.js";
import { nativeLadderOf } from "./shared/ladder.js";
import { callerOf } from "./shared/wording.js";

interface Rejected {
  answer: Answer;
  /** The event that it answers, where nobody said which one it is for. */
  meantFor?: string;
}

export const badOutput: Check<Rejected> = {
  after: ["cannot-start", "socket-stdin"],

  async find(proof) {
    const [trial] = await nativeLadderOf(proof);
    if (trial.timedOut || proof.fails("cannot-start"))
      return proof.skip("the hook did not get as far as an answer");
    if (trial.stdout.clipped) return proof.skip("its answer is too long to read");
    const answer = await answerIn(trial, proof.settings);
    if (answer.rejection === undefined) return [];
    const { caller, event, eventAssumed } = proof.settings;
    const named = String(valueAt(tryParseJson(trial.stdout.text), ["hookSpecificOutput", "hookEventName"]));
    const meantFor = eventAssumed && named !== event && caller.events.includes(named) ? named : undefined;
    return [{ trial, answer, meantFor, isWarning: answer.tolerated || meantFor !== undefined }];
  },

  message({ trial, answer }, { caller, event }) {
    const printed = trial.stdout.text.trim();
    const quotation = printed === "" ? "" : ` It printed: ${printable(shortened(printed, 160))}`;
    return `${caller.name === "generic" ? "An agent" : caller.title} cannot use this answer to ${event}: ${answer.rejection}.${quotation}`;
  },

  effect: ({ answer }, settings) =>
    answer.decision === "deny"
      ? `${callerOf(settings)} takes an answer that it cannot use for a refusal.`
      : `${callerOf(settings)} carries on without the answer, and any decision in it.`,

  fix: ({ meantFor }) =>
    meantFor !== undefined
      ? `It answers ${meantFor}, so prove it with --event ${meantFor}.`
      : {
          shell:
            'Print one JSON object, made by a tool that quotes, and send all else to stderr:\n  jq -n --arg reason "$reason" \'{decision: "block", reason: $reason}\'',
          node: "Print one JSON.stringify(answer) with the fields that this event takes; log with console.error.",
          python: "Print one json.dumps(answer) with the fields that this event takes; log to sys.stderr.",
          other: "Print nothing, or one JSON object with the fields that this event takes; log to stderr.",
        },
};
