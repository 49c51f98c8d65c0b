import type { Answer } from "../callers/conduct.js";
import { inPlainWorld, isDelayed } from "../model/scenario.js";
import type { Setup } from "../run/setup.js";
import { answerIn, type Trial } from "../run/trial.js";
import type { Check } from "./check.js";
import { ofWrong } from "./shared/consequences.js";
import { isSlow, ladderOf, socketLadderOf } from "./shared/ladder.js";
import { couldNotStart, lacksCommand } from "./shared/start.js";
import { callerOf, sizeOf } from "./shared/wording.js";

export const wrongDecision: Check<{ answer: Answer }> = {
  after: ["unread-stdin", "late-input"],

  async find(proof) {
    const { settings, base } = proof;
    if (base.event.expect === undefined) return [];
    const isWrong = async (trial: Trial): Promise<boolean> =>
      obstacleIn(trial, settings) === undefined &&
      (await answerIn(trial, settings)).decision !== base.event.expect;
    const plain = proof.trials.filter(({ scenario }) => inPlainWorld(scenario));
    const onPipe = [
      await proof.run(base),
      ...(await ladderOf(proof)),
      ...plain.filter(({ scenario }) => scenario.guessed),
    ];
    const delayed = proof.fails("late-input")
      ? []
      : plain.filter(({ scenario, handedOverLate }) => isDelayed(scenario) && !handedOverLate);

    for (const trials of [onPipe, await socketLadderOf(proof), ...delayed.map((trial) => [trial])]) {
      for (const [index, trial] of trials.entries()) {
        // One wrong decision stands, whether or not it comes again.
        if (!(await isWrong(trial))) continue;
        const passed = trials[index - 1];
        const threshold =
          passed === undefined || isSlow(trial) ? undefined : await proof.narrow(passed, trial, isWrong);
        return [{ trial, answer: await answerIn(trial, settings), threshold }];
      }
    }
    return [];
  },

  message({ trial, answer: { decision, rejection } }) {
    const { event, delivery } = trial.scenario;
    const how =
      delivery.stdin === "socket" ? " on a socket" : isDelayed(trial.scenario) ? " that come late" : "";
    return (
      `The hook must ${event.expect} this event, but at ${sizeOf(trial)}${how} the outcome is ` +
      `${decision} (exit ${trial.exitStatus}${rejection === undefined ? "" : `; ${rejection}`}).`
    );
  },

  consequence: ({ trial, answer }) => ofWrong(trial.scenario.event.expect, answer.decision),
  effect: ({ consequence }, settings) =>
    `${callerOf(settings)} acts on the decision that the hook gave, so ${consequence === "guard-open" ? "the action can go ahead" : "the action is held up"}.`,

  fix: () => ({
    shell:
      'Check the field\'s name and how this caller takes a block, and match without a pipe:\n  [[ $command == *"git push --force"* ]]',
    other: "Check the field's name and how this caller takes a block, and judge the whole text at any size.",
  }),
};

/** Why an expected decision was not seen in one of these trials. No waiver makes up for that. */
export function whyUndecided(trials: readonly Trial[], setup: Setup): string | undefined {
  for (const trial of trials) {
    const { event, guessed } = trial.scenario;
    // A size that the source suggests may simply be more than the hook has time for.
    const obstacle = event.expect && !guessed && inPlainWorld(trial.scenario) && obstacleIn(trial, setup);
    if (obstacle) return `it must ${event.expect} this event, but at ${sizeOf(trial)} ${obstacle}`;
  }
  return undefined;
}

/** Some callers take a missing command for a refusal, but the hook has decided nothing. */
export function obstacleIn(trial: Trial, setup: Setup): string | undefined {
  if (trial.timedOut) return "it did not end";
  if (couldNotStart(trial, setup) || lacksCommand(trial)) return "a command of it could not start";
  return trial.stdout.clipped ? "its answer, of over 6M, is too long to be judged" : undefined;
}
