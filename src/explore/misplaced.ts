// Other ways to hand a hook the action, for one that does not react to it as its caller sends it.

import { isHeldBack, obstacleIn } from "../observe/meaning.js";
import { reactionIn, verbOf } from "../observe/reactions.js";
import type { Trial } from "../run/trial.js";
import { isInCondition } from "../source/tree.js";
import { firstOfEach, preferring } from "../support/order.js";
import { explorationOf } from "./explore.js";
import { type Input, inputsOf } from "./inputs.js";
import { comparisonsIn, hasEffect, type Move, metIn, type Run, ruleKey } from "./moves.js";
import { type Proof, tryEvent } from "./proof.js";
import { Explorer } from "./search.js";
import { usualMoves } from "./surroundings.js";
import { inOtherForms, inShortForm, throughPrograms, underOtherNames } from "./ways/forms.js";
import { inArguments, inFields, inVariables } from "./ways/places.js";
import type { Way } from "./ways/way.js";

/** The hook works only when the action is sent in a way in which its caller never sends it. */
export interface Misplaced {
  trial: Trial;
  input: Input;
  way: Way;
  /** What it finds in the action's place is refused. */
  refusesAll: boolean;
  /** Sent that way, the action is held back. */
  holds: boolean;
}

const MOST_MOVES = 16;

export async function misplacedIn(proof: Proof): Promise<Misplaced | undefined> {
  const { settings } = proof;
  const { runs, triggers, unreached } = await explorationOf(proof);
  const hasEmptyTest = unreached.some(({ script, conditions: [test] }) => {
    const own = runs
      .flatMap(comparisonsIn)
      .filter(({ at }) => test && at.file === script.path && isInCondition(test, at.line));
    return own.length > 0 && own.every(({ subject }) => subject === "");
  });
  const isBlind = ![...triggers.keys()].some(({ event }) => event.rule);
  for (const seed of runs.filter(({ move }) => move === undefined)) {
    const own = runs.filter((run) => run.tool === seed.tool);
    const inputs = own.flatMap(({ event }) => inputsOf(event));
    const unseen = firstOfEach(inputs, ({ name }) => name).filter(
      ({ name }) => !own.some((run) => run.event.rule?.input === name && hasEffect(run)),
    );

    const missesTool =
      settings.matcher?.split("|").includes(seed.tool ?? "") &&
      !own.some((run) => triggers.has(run) && run.event.rule);
    const ways = [
      ...(await inFields(proof, own, unseen, isBlind)),
      ...(isBlind || missesTool ? underOtherNames(proof, seed) : []),
      ...inShortForm(proof, own, unseen),
      ...(isBlind || hasEmptyTest
        ? [...inVariables(proof, seed), ...throughPrograms(proof, own, hasEmptyTest)]
        : []),
      ...(isBlind ? [...inArguments(proof, seed), ...inOtherForms(proof, own)] : []),
    ];
    for (const way of ways) {
      const found = await tryWay(proof, seed, way, isBlind);
      if (found !== undefined) return found;
    }
  }
  return undefined;
}

async function tryWay(proof: Proof, seed: Run, way: Way, isBlind: boolean): Promise<Misplaced | undefined> {
  const { settings } = proof;
  const search = new Explorer(proof, way.reshape);
  const movesOf = (run: Run): Move[] => usualMoves(run, proof, false);
  await search.goOn(await search.start([seed.event]), movesOf, MOST_MOVES);
  const { runs } = await explorationOf(proof);
  const isMetAsSent = ({ aim }: Move): boolean =>
    aim !== undefined &&
    runs.some((run) => run.tool === seed.tool && metIn(run).has(ruleKey(aim.comparison)));
  const candidates = search.runs.filter((run) =>
    run.move
      ? hasEffect(run) && !isMetAsSent(run.move)
      : way.isByName && isBlind && run.reaction !== seed.reaction,
  );
  for (const { event, move } of candidates.slice(0, 3)) {
    const [trial, asSent] = [await proof.repeat(way.reshape(event)), await tryEvent(proof, event)];
    const [input] = preferring(inputsOf(event), ({ name }) => name === event.rule?.input);
    const [verb, usual] = [await verbOf(trial, settings), await verbOf(asSent, settings)];
    const isHeld = await isHeldBack(asSent, settings);
    const refusesAll = isHeld && seed.holds && trial.exitStatus === 0;
    const reacts = verb !== undefined || trial.exitStatus !== 0;
    const works = reacts && (move !== undefined || usual === undefined) && !isHeld;
    const differs = (await reactionIn(trial, settings)) !== (await reactionIn(asSent, settings));
    if (input && differs && (works || refusesAll) && !obstacleIn(trial, settings))
      return { trial: asSent, input, way, refusesAll, holds: await isHeldBack(trial, settings) };
  }
  return undefined;
}
