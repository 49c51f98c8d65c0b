// What a hook meets in a real session, and not on a first call in a plain checkout.

import type { Scenario } from "../../model/scenario.js";
import { hasMadeUpWorld } from "../../model/scenario.js";
import type { Location, TraceStep } from "../../model/trace.js";
import { lastLineOf, stepsOf } from "../../model/trace.js";
import { holdsBack } from "../../model/values.js";
import { crashIn, placeIn } from "../../observe/complaints.js";
import { isHeldBack, obstacleIn } from "../../observe/meaning.js";
import type { Trial } from "../../run/trial.js";
import { answerIn } from "../../run/trial.js";
import { firstOfEach, preferring } from "../../support/order.js";
import { inParallel } from "../../support/tasks.js";
import { isSteady } from "../confirm.js";
import { explorationOf, plainTrialOf } from "../explore.js";
import type { Run } from "../moves.js";
import { hasEffect, linesIn } from "../moves.js";
import type { Proof } from "../proof.js";
import { fires } from "../proof.js";
import { unlessBadGuess } from "../search.js";
import { isSlow } from "../sizes.js";

/** How a hook does worse in `trial` than in `control`, as a clause. */
export type Harm = (control: Trial, trial: Trial, proof: Proof) => Promise<string | undefined>;

export interface Wording {
  /** To open a sentence: "In a linked worktree". */
  when: string;
  /** How it comes about in real use, as a clause. */
  cause: string;
  fix: string;
}

export interface Situation extends Wording {
  /** The run that has shown that the hook touches what is varied, and where. */
  run: Run;
  at: Location | undefined;
  /** Where that is not the run's own scenario. */
  control?: Scenario;
  varied: Scenario;
  /** What counts as an error there, and what the author could mean. */
  errors?: readonly Harm[];
  warnings?: readonly Harm[];
  /** It takes a way of working that many never use, so what comes of it is only advice. */
  isRare?: boolean;
}

export interface Mishap {
  wording: Wording;
  what: string;
  trial: Trial;
  control: Trial;
  at: Location | undefined;
  isWarning: boolean;
}

/** The hook crashes, or ends with a status that it has not chosen. */
export const breaks: Harm = async (control, trial, proof) => {
  const { settings } = proof;
  if (trial.timedOut || crashIn(control, settings) !== undefined) return undefined;
  const crash = crashIn(trial, settings);
  const { exitStatus } = trial;
  const fails = exitStatus !== 0 && exitStatus !== control.exitStatus;
  if (crash && (crash.isCertain || fails)) return `it crashes: ${crash.line}`;
  if (!fails) return undefined;
  const exits = stepsOf((await proof.trace(trial.scenario)).trace, "left");
  return exits.some(({ status }) => status === exitStatus)
    ? undefined
    : `it stops short, and exits ${exitStatus}`;
};

export const opens: Harm = async (control, trial, { settings }) =>
  (await isHeldBack(control, settings)) &&
  !trial.timedOut &&
  !holdsBack((await answerIn(trial, settings)).decision) &&
  !(await isHeldBack(trial, settings))
    ? "it lets through what it otherwise holds back"
    : undefined;

export const shuts: Harm = async (control, trial, proof) =>
  (await opens(trial, control, proof)) && "it holds back what it otherwise lets through";

const MOST_REFUSALS = 2;

/** Of the runs that touch something, the one that gets furthest and one for each kind of refusal. */
export async function runsThat(
  proof: Proof,
  touches: (run: Run) => TraceStep | false | undefined,
): Promise<{ run: Run; at: Location }[]> {
  const { settings } = proof;
  const runs = (await explorationOf(proof)).runs.filter(
    (run) => touches(run) && fires(settings, run.event) && !obstacleIn(run.trial, settings),
  );
  // Each must be as it is in real use, where one is.
  const likeliest = preferring(
    runs.toSorted((a, b) => linesIn(b.trace).size - linesIn(a.trace).size),
    ({ event }) => !hasMadeUpWorld(event),
  );
  const refusals = preferring(
    runs.filter(({ holds }) => holds),
    hasEffect,
  );
  return [
    ...firstOfEach(refusals, ({ event }) => event.garbled ?? event.rule?.input).slice(0, MOST_REFUSALS),
    ...likeliest.filter(({ holds }) => !holds).slice(0, 1),
  ].map((run) => ({ run, at: (touches(run) as TraceStep).at }));
}

/** The worst that comes of these situations. One run of each is enough where nothing does. */
export async function mishapIn(proof: Proof, situations: readonly Situation[]): Promise<Mishap[]> {
  const trials = await inParallel(situations, proof.settings.width, ({ varied }) =>
    proof.repeat(varied).catch(unlessBadGuess),
  );
  for (const kind of ["errors", "warnings"] as const)
    for (const [index, situation] of situations.entries())
      for (const harm of situation[kind] ?? []) {
        const [{ run, varied }, trial] = [situation, trials[index]];
        if (trial === undefined || !(situation.control || (await harm(run.trial, trial, proof)))) continue;
        const control = await (situation.control
          ? proof.repeat(situation.control)
          : plainTrialOf(proof, run));
        const what = await harm(control, trial, proof);
        const isRight = async (one: Trial, isVaried: boolean): Promise<boolean> =>
          ((await harm(control, one, proof)) !== undefined) === isVaried;
        const isSure = async (): Promise<boolean> =>
          isSlow(trial)
            ? isRight(await proof.repeat(varied), true)
            : isSteady(proof, control.scenario, varied, isRight);
        if (what === undefined || !(await isSure())) continue;
        if (situation.isRare) {
          proof.advise(`${situation.when}, ${what}. ${situation.cause}. ${situation.fix}`);
          continue;
        }
        const last =
          harm === breaks
            ? (crashIn(trial, proof.settings)?.at ?? lastLineOf((await proof.trace(varied)).trace))
            : placeIn(trial.stderr.text, "", proof.scripts);
        return [
          {
            wording: situation,
            what,
            trial,
            control,
            at: last ?? situation.at,
            isWarning: kind === "warnings",
          },
        ];
      }
  return [];
}
