// Finds the events that a hook answers differently from a harmless one, by watching what it compares.

import { isGate } from "../callers/caller.js";
import { crashIn } from "../observe/complaints.js";
import { reactionIn } from "../observe/reactions.js";
import { sourcesOf } from "../observe/setup.js";
import type { Settings, Trial } from "../run/trial.js";
import { type Refusal, refusalsIn } from "../source/refusals.js";
import { ranIn } from "../source/script.js";
import { oncePer, remembered } from "../support/maps.js";
import { firstOfEach } from "../support/order.js";
import { inParallel } from "../support/tasks.js";
import { inputsOf, isMarked } from "./inputs.js";
import type { Move, Run } from "./moves.js";
import { comparisonMoves, hasEffect, isMet, linesIn, metIn, moveTo, ruleKey, rulesWhere } from "./moves.js";
import { fires, type Proof, tryEvent } from "./proof.js";
import { Explorer } from "./search.js";
import { isMatched, seedsOf } from "./seeds.js";
import { baselineOf, isSlow, isStalled } from "./sizes.js";
import { stockMoves } from "./stock.js";
import {
  breakingMoves,
  changeMoves,
  fileMoves,
  garblingMoves,
  repositoryMoves,
  usualMoves,
  variableMoves,
} from "./surroundings.js";

export interface Exploration {
  runs: readonly Run[];
  moves: readonly Move[];
  /** The runs that a plain trial has shown to differ from the one that they were made from. */
  triggers: Map<Run, Trial>;
  /** The places at which its source can refuse, and those of them that no run got to. */
  sites: readonly Refusal[];
  unreached: readonly Refusal[];
  isTraced: boolean;
}

const MOST_MOVES = { usual: 200, further: 40, ofFiles: 4, ifSlow: 6 };

/** Done once, however many checks ask. Empty but for the ordinary event of a hook that may be explored. */
export const explorationOf: (proof: Proof) => Promise<Exploration> = oncePer(explore);

/** The same event in a plain trial, which alone can give a finding. */
export function plainTrialOf(proof: Proof, run: Run): Promise<Trial> {
  return remembered(plainTrials, run, () => tryEvent(proof, run.event));
}

const plainTrials = new WeakMap<Run, Promise<Trial>>();

export const refusalsOf = oncePer(refusalsIn);

/** The rules by which an agent's hook can hold an action back. One with none is no guard. */
export function guardRulesOf(settings: Settings): Refusal[] {
  const { caller, event, checks, eventAssumed } = settings;
  const isAsked =
    checks === "all" && !eventAssumed && caller.catalog !== undefined && isGate(caller.roleOf(event));
  return isAsked ? refusalsOf(sourcesOf(settings)) : [];
}

async function explore(proof: Proof): Promise<Exploration> {
  const { settings } = proof;
  const baseline = await baselineOf(proof);
  const mayExplore = settings.mayGuess && proof.isOrdinary;
  if (!mayExplore || isStalled(baseline, settings) || crashIn(baseline, settings)?.isCertain)
    return { runs: [], moves: [], triggers: new Map(), sites: [], unreached: [], isTraced: false };
  const search = new Explorer(proof);
  const seeds = await search.start(seedsOf(settings).filter((seed) => isMatched(settings, seed)));
  const isTraced = seeds.some(({ trace }) =>
    trace.some(({ at }) => at.file !== "" || proof.scripts.length < 2),
  );
  const sitesNow = (): Refusal[] => {
    const files = new Set(search.runs.flatMap(({ trace }) => trace.map(({ at }) => at.file)));
    return refusalsOf(proof.scripts).filter(({ script }) => !isTraced || files.has(script.file));
  };
  const unreachedNow = (): Refusal[] =>
    sitesNow().filter((site) => !search.runs.some((run) => isReached(site, run)));
  const mayRefuse = sitesNow().length > 0 || settings.caller.sendsLines === true;
  const usual = (run: Run): Move[] => usualMoves(run, proof, mayRefuse);
  if (isSlow(baseline)) proof.note("only a few events were guessed, as each run takes long");

  const isDone = (): boolean =>
    isTraced && unreachedNow().length === 0 && search.runs.some((run) => hasEffect(run) || run.holds);
  const further = (run: Run): Move[] => [
    ...fileMoves(run, proof),
    ...variableMoves(run, proof),
    ...(unreachedNow().length > 0
      ? [...garblingMoves(run), ...breakingMoves(run, proof), ...changeMoves(run)]
      : []),
    ...combinedMoves(run, search, settings),
    ...usual(run),
  ];
  const stock = (run: Run): Move[] =>
    run.move === undefined && (!isTraced || unreachedNow().length > 0)
      ? stockMoves(run, proof, patternsIn(search))
      : usual(run);
  const goOn = (movesOf: (run: Run) => Move[], most: number): Promise<void> =>
    search.goOn([...search.leads], movesOf, isSlow(baseline) ? MOST_MOVES.ifSlow : most);
  await goOn(usual, MOST_MOVES.usual);
  if (!isDone()) await goOn(further, MOST_MOVES.further);
  if (!isDone()) await goOn(stock, MOST_MOVES.further);
  // A refusal may come of the state in which the project's own repository happens to be.
  const refusals = firstOfEach(
    search.runs.filter((run) => run.holds && hasEffect(run)),
    ({ event }) => event.rule?.input,
  );
  await search.goOn(refusals, (run) => (run.holds ? repositoryMoves(run) : usual(run)), MOST_MOVES.ifSlow);
  await goOn((run) => (run.event.files ? [] : fileMoves(run, proof, true)), MOST_MOVES.ofFiles);
  const { runs, moves } = search;
  const triggers = await confirmed(proof, runs, baseline);
  return { runs, moves, triggers, sites: sitesNow(), unreached: unreachedNow(), isTraced };
}

/** A statement that only may refuse, such as `exit $status`, is reached when it does. */
export function isReached(site: Refusal, run: Run): boolean {
  if (!ranIn(run.trace, site)) return false;
  return (
    run.holds || run.trial.exitStatus !== 0 || (run.move !== undefined && !ranIn(run.move.from.trace, site))
  );
}

const patternsIn = ({ moves }: Explorer): Set<string> =>
  new Set(moves.flatMap(({ aim }) => aim?.comparison.pattern ?? []));

/** A comparison that was met to no effect may count together with another, or with more words after it. */
function combinedMoves(from: Run, search: Explorer, settings: Settings): Move[] {
  if (from.move?.aim === undefined || hasEffect(from)) return [];
  const idle = rulesWhere(search.moves, (runs) => runs.some(isMet) && !runs.some(hasEffect));
  const met = metIn(from);
  const pairs = comparisonMoves(from, settings)
    .filter(({ aim }) => aim && idle.has(ruleKey(aim.comparison)))
    .map((move) => ({ ...move, key: [...met, move.key].sort().join() }));
  const longer = inputsOf(from.event)
    .filter(
      ({ kind, name, text }) => kind === "command" && name === from.event.rule?.input && !isMarked(text),
    )
    .map((input) => moveTo(from, `longer ${from.move?.key}`, input.with(`${input.text} myarg myopt`)));
  return [...longer, ...pairs];
}

/** Of a rule's alternatives, one is enough while they fare alike. */
async function confirmed(proof: Proof, runs: readonly Run[], baseline: Trial): Promise<Map<Run, Trial>> {
  const { settings } = proof;
  const seen = new Set<string>();
  const candidates = runs.filter((run) => {
    const { aim } = run.move ?? {};
    const before = seen.size;
    const rule =
      hasEffect(run) || !aim ? [`${aim ? ruleKey(aim.comparison) : run.move?.key} ${run.reaction}`] : [];
    if (!fires(settings, run.event)) return false;
    for (const key of [...linesIn(run.trace), ...rule]) seen.add(key);
    return seen.size > before;
  });
  const usual = await reactionIn(baseline, settings);
  const found = await inParallel(candidates, settings.width, async (run): Promise<[Run, Trial][]> => {
    if (run.move === undefined && run.reaction === usual) return [];
    const trial = await plainTrialOf(proof, run);
    const from = run.move?.from;
    // A first event that fares as the ordinary one has that for its control.
    const isUsual = from === undefined || (from.move === undefined && from.reaction === usual);
    const before = isUsual ? usual : await reactionIn(await plainTrialOf(proof, from), settings);
    return (await reactionIn(trial, settings)) === before ? [] : [[run, trial]];
  });
  return new Map(found.flat());
}
