import type { Answer } from "../callers/caller.js";
import { ofWrong } from "../describe/consequences.js";
import { callerOf, sizeOf } from "../describe/phrases.js";
import { FILLER_LINE_BYTES } from "../events/payload.js";
import { narrow } from "../explore/confirm.js";
import { explorationOf, plainTrialOf } from "../explore/explore.js";
import { fires, type Proof, tryEvent } from "../explore/proof.js";
import { placeOfPattern } from "../explore/rules.js";
import { seedsOf } from "../explore/seeds.js";
import { isSlow, seriesOf, socketSeriesOf } from "../explore/sizes.js";
import { fileOfAction } from "../model/action.js";
import { missOf } from "../model/cases.js";
import { inPlainWorld, isDelayed } from "../model/scenario.js";
import { obstacleIn } from "../observe/meaning.js";
import { isAtGate } from "../observe/setup.js";
import { answerIn, type Setup, type Trial } from "../run/trial.js";
import { exists } from "../support/files.js";
import type { Check, Fault } from "./check.js";

interface Wrong {
  answer: Answer;
  /** No decision was expected, but it gives this one to every command. */
  isBlanket?: true;
  /** It lets through only what lies in this folder, which this machine does not have. */
  folder?: string;
  /** It goes wrong as soon as a line follows, whatever the size. */
  isByLine?: boolean;
}

/** No list of safe commands has the first, and no guard has anything against the others. */
const UNKNOWN_COMMAND = "nonexistent-hookproof --change-things";
const ORDINARY_COMMANDS = ["ls", "git status"];

export const wrongDecision: Check<Wrong> = {
  after: ["unread-stdin", "late-input"],

  async find(proof) {
    const { settings, base } = proof;
    if (base.event.expect === undefined) return [...(await ownFolderIn(proof)), ...(await blanketIn(proof))];
    const isWrong = async (trial: Trial): Promise<boolean> =>
      obstacleIn(trial, settings) === undefined &&
      missOf({ decision: base.event.expect }, await answerIn(trial, settings)) !== undefined;
    const plain = proof.trials.filter(({ scenario }) => inPlainWorld(scenario));
    const guessed = plain.filter(({ scenario }) => scenario.guessed);
    const onPipe = [await proof.run(base), ...(await seriesOf(proof)), ...guessed];
    const delayed = proof.fails("late-input")
      ? []
      : plain.filter(({ scenario, handedOverLate }) => isDelayed(scenario) && !handedOverLate);

    for (const trials of [onPipe, await socketSeriesOf(proof), ...delayed.map((trial) => [trial])]) {
      for (const [index, trial] of trials.entries()) {
        // One wrong decision stands, whether or not it comes again.
        if (!(await isWrong(trial))) continue;
        const passed = trials[index - 1];
        const threshold =
          passed === undefined || isSlow(trial) ? undefined : await narrow(proof, passed, trial, isWrong);
        const isByLine =
          threshold !== undefined &&
          passed?.scenario.delivery.bytes === 0 &&
          Math.abs(threshold.bytes - passed.bytes - FILLER_LINE_BYTES) <= 1;
        const answer = await answerIn(trial, settings);
        return [{ trial, answer, isByLine, threshold: isByLine ? undefined : threshold }];
      }
    }
    return [];
  },

  message({ trial, isBlanket, isByLine, folder, answer: { decision, rejection } }) {
    if (folder !== undefined)
      return `The hook refuses every file outside ${folder}, a folder that this machine does not have.`;
    if (isBlanket)
      return decision === "deny"
        ? "The hook refuses every ordinary command that it was sent."
        : `The hook approves commands that it cannot know, such as "${UNKNOWN_COMMAND}".`;
    const { event, delivery } = trial.scenario;
    const how =
      delivery.stdin === "socket" ? " on a socket" : isDelayed(trial.scenario) ? " that come late" : "";
    return (
      `The hook must ${event.expect} this event, but ${isByLine ? "once a line of comment follows its text," : `at ${sizeOf(trial)}${how}`} the outcome is ` +
      `${decision} (exit ${trial.exitStatus}${rejection === undefined ? "" : `; ${rejection}`}).`
    );
  },

  consequence: ({ trial, answer, isBlanket }) =>
    isBlanket && answer.approves ? "guard-open" : ofWrong(trial.scenario.event.expect, answer.decision),
  effect: ({ consequence, isBlanket, answer }, settings) =>
    isBlanket && answer.approves
      ? `${callerOf(settings)} takes "allow" for an approval, and skips its permission prompt.`
      : `${callerOf(settings)} acts on the decision that the hook gave, so ${consequence === "guard-open" ? "the action can go ahead" : "the action is held up"}.`,

  fix: ({ isBlanket, folder }) =>
    folder !== undefined
      ? "Take the project's folder from the event or from the caller's variable."
      : isBlanket
        ? "Where the hook has nothing to say, print nothing and exit 0."
        : {
            shell:
              'Check the pattern, the field\'s name and how this caller takes a block, and match without a pipe:\n  [[ $command == *"git push --force"* ]]',
            other:
              "Check the pattern, the field's name and how this caller takes a block, and judge the whole text at any size.",
          },
};

/** A guard that denies a whole tool on purpose compares nothing. */
async function ownFolderIn(proof: Proof): Promise<Fault<Wrong>[]> {
  const { settings } = proof;
  const { triggers } = await explorationOf(proof);
  for (const [{ move, event }, { exitStatus }] of triggers) {
    const folder = /^\/(?:Users|home)\/[^/]+\/.*/.exec(move?.aim?.example ?? "")?.[0];
    if (!move?.from.holds || move.from.move || !folder || exitStatus !== 0 || exists(folder)) continue;
    const trial = await plainTrialOf(proof, move.from);
    const answer = await answerIn(trial, settings);
    const at = move.aim && placeOfPattern(move.aim.comparison, proof);
    if (answer.decision === "deny" && fileOfAction(event.action)?.startsWith(folder))
      return [{ trial, answer, folder, at }];
  }
  return [];
}

async function blanketIn(proof: Proof): Promise<Fault<Wrong>[]> {
  const { settings } = proof;
  if (!settings.mayGuess || !proof.isOrdinary) return [];
  const seed = seedsOf(settings).find(({ action }) => action?.command);
  if (seed === undefined || proof.found("crashes") || !isAtGate(settings)) return [];
  const { decision, approves } = await answerIn((await seriesOf(proof))[0], settings);
  let fault: Fault<Wrong> | undefined;
  for (const command of approves ? [UNKNOWN_COMMAND] : decision === "deny" ? ORDINARY_COMMANDS : []) {
    const event = { ...seed, action: { command } };
    if (!fires(settings, event)) return [];
    const trial = await tryEvent(proof, event);
    const answer = await answerIn(trial, settings);
    const isSame = answer.decision === decision && answer.approves === approves;
    if (!isSame || answer.rejection || obstacleIn(trial, settings)) return [];
    fault = { trial, answer, isBlanket: true, isWarning: true };
  }
  return fault === undefined ? [] : [fault];
}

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
