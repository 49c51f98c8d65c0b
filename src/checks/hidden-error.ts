import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { OUTCOMES, withoutHook } from "../describe/consequences.js";
import { callerOf, doubtOfPackage } from "../describe/phrases.js";
import { type Exploration, explorationOf, plainTrialOf } from "../explore/explore.js";
import { isMet, type Run } from "../explore/moves.js";
import type { Proof } from "../explore/proof.js";
import { hasMadeUpWorld } from "../model/scenario.js";
import { type StepOf, stepsOf, type TraceStep } from "../model/trace.js";
import { importMissedIn, isMistakeInCode } from "../observe/complaints.js";
import { isHeldBack } from "../observe/meaning.js";
import { verbOf } from "../observe/reactions.js";
import { twinOf } from "../observe/start.js";
import { projectOf, whyNotFired } from "../run/firing.js";
import type { Settings } from "../run/trial.js";
import { type Refusal, waitsOn } from "../source/refusals.js";
import { isSameLine, ranIn, type Script } from "../source/script.js";
import { isInCondition } from "../source/tree.js";
import { attempt } from "../support/errors.js";
import { exists, isInside, shown } from "../support/files.js";
import { nearestName, shortened } from "../support/text.js";
import type { Check, Fault } from "./check.js";

interface Hidden {
  error: string;
}

/** Errors that come of the hook's own code, and of no absent file or service. */
const OF_THE_HOOK =
  /^(?:(?:Key|Type|Attribute|Name|Index|JSONDecode|UnboundLocal|Reference|Syntax|Import|ModuleNotFound)Error|re\.error|Error.*Cannot find|jq |grep )/;
const OF_A_PATTERN = /^re\.error|Invalid regular exp|^grep |^jq /;
const OF_A_VALUE = /^(?:Key|Type|Attribute)Error/;
/** No absent field explains it. */
const OF_TYPES = /^(?:Type|Attribute)Error(?!.*(?:NoneType|undefined|null))/;
const WORK: readonly unknown[] = ["gave the model context for", "changed the file after", "wrote a file for"];

export const hiddenError: Check<Hidden> = {
  after: ["crashes", "misreads-event"],

  async find(proof) {
    const { settings, scripts } = proof;
    if (proof.found("crashes") || proof.found("misreads-event")) return [];
    const exploration = await explorationOf(proof);
    const { runs, sites } = exploration;
    const isIdle = await doesNothing(exploration, settings);
    for (const run of runs.filter(({ holds, event }) => !holds && !whyNotFired(settings, event)))
      for (const step of stepsOf(run.trace, "failed")) {
        const { error, at } = step;
        const lacks = packageMissedIn(error, scripts);
        // A file that is garbled on purpose may be the hook's own list of patterns.
        const isMistake =
          !(run.event.garbled && OF_A_PATTERN.test(error)) &&
          isMistakeInCode(error, scripts) &&
          (isIdle || costsWork(step, run, exploration));
        // A hook may get by without a package.
        const isFatal =
          OF_THE_HOOK.test(error) &&
          stopsHook(step, run, exploration, isIdle) &&
          (!lacks || givesUpAt(step, run));
        const trial = isMistake || isFatal ? await plainTrialOf(proof, run) : undefined;
        if (trial === undefined || (await isHeldBack(trial, settings))) continue;
        const doubt = doubtOfPackage(lacks, settings);
        const isWarning = doubt !== undefined || !(isMistake || sites.length > 0);
        return [{ trial, error, at, doubt, explains: ["dead-rule"], isWarning }];
      }
    // A file that makes it refuse by being there is a switch, and may well be absent.
    const hasSwitch = runs.some(({ holds, event }) => holds && event.rule === undefined);
    return isIdle && sites.length > 0 && !hasSwitch ? misnamedFileIn(proof, exploration) : [];
  },

  message: ({ error }) =>
    `The hook meets an error, hides it, and goes on without doing its work: ${shortened(error, 200)}.`,

  consequence: (_, settings) => withoutHook(settings),

  effect: ({ consequence }, settings) =>
    `${callerOf(settings)} sees nothing wrong, so ${OUTCOMES[consequence]}.`,

  fix: () => "Correct that error. Catch only what you expect, and let a guard refuse where it cannot judge.",
};

/** One that can refuse never does. Any other does the same for every event, and no work. */
async function doesNothing({ runs, sites }: Exploration, settings: Settings): Promise<boolean> {
  if (sites.length > 0) return !runs.some((run) => run.holds && !run.event.files);
  const plain = runs.filter(({ event }) => !hasMadeUpWorld(event));
  const verbs = await Promise.all(plain.map(({ trial }) => verbOf(trial, settings)));
  return verbs.every((verb) => verb === verbs[0] && !WORK.includes(verb));
}

/** After the error it compares nothing, starts nothing and opens nothing. */
function givesUpAt(step: TraceStep, { trace }: Run): boolean {
  const goesOn = (later: TraceStep): boolean =>
    later.kind === "compared" || later.kind === "started" || (later.kind === "touched" && later.isAbsent);
  return !trace.slice(trace.indexOf(step)).some(goesOn);
}

/** A hook may try a name to see whether it exists, and then do its work another way. */
function costsWork(step: StepOf<"failed">, run: Run, { sites, unreached }: Exploration): boolean {
  // A test that is always true may only ask whether there is a result at all.
  if (step.error.endsWith("which is always true"))
    return unreached.length > 0 || sites.some((site) => waitsOn(site, step.at));
  const isSkipped = (site: Refusal): boolean =>
    !run.trace.some(({ at }) => site.conditions.slice(0, 1).some((test) => isInCondition(test, at.line)));
  return unreached.some(isSkipped) || givesUpAt(step, run) || !/^(?:Type|Name)/.test(step.error);
}

/** A marker is no JSON and no file's name, so an error counts only if all runs share it, if a test always ends in it, or if it comes just where a rule is met. */
function stopsHook(step: StepOf<"failed">, run: Run, exploration: Exploration, isIdle: boolean): boolean {
  const { runs, sites, unreached, triggers } = exploration;
  if (hasMadeUpWorld(run.event)) return false;
  const failsThere = ({ trace, event }: Run): boolean =>
    hasMadeUpWorld(event) || stepsOf(trace, "failed").some(({ at }) => isSameLine(at, step.at));
  if (isIdle && runs.every(failsThere) && (sites.length > 0 || givesUpAt(step, run))) return true;
  const ranThere = runs.filter(({ trace }) => trace.some(({ at }) => isSameLine(at, step.at)));
  const tests = stepsOf(run.trace, "compared");
  // The handler may try the same pattern in another way.
  const isLost = tests.some(
    ({ at, pattern }) =>
      isSameLine(at, step.at) && tests.every((one) => one.pattern !== pattern || isSameLine(one.at, at)),
  );
  if (isLost && sites.length > 0 && OF_TYPES.test(step.error) && ranThere.every(failsThere)) return true;
  const isAtRule = run.move?.aim !== undefined && isMet(run) && !triggers.has(run);
  const losesRefusal = unreached.length > 0 || sites.some((site) => ranIn(run.trace, site));
  return isAtRule && losesRefusal && OF_A_VALUE.test(step.error) && givesUpAt(step, run);
}

/** A module that is missing, unless it is one of the hook's own. */
function packageMissedIn(error: string, scripts: readonly Script[]): string | undefined {
  const name = importMissedIn(error);
  const [top = ""] = name?.split(".") ?? [];
  const isOwn = scripts.some(
    ({ path = "" }) => path.split("/").includes(top) || exists(join(dirname(path), top)),
  );
  return name === undefined || /^[./]/.test(name) || isOwn ? undefined : name;
}

/** A guard that refuses nothing looks for a file in vain, and the project has one of nearly that name or path. */
async function misnamedFileIn(proof: Proof, { runs: [seed] }: Exploration): Promise<Fault<Hidden>[]> {
  const project = projectOf(proof.settings);
  for (const { path, at } of stepsOf(seed?.trace ?? [], "touched").filter(({ isAbsent }) => isAbsent)) {
    const meant = isInside(path, project)
      ? nearestName(basename(path), attempt(() => readdirSync(dirname(path))) ?? [])
      : !isInside(path, proof.settings.host.home) && twinOf(path, project);
    const error = `there is no ${shown(path)}, but there is ${meant}`;
    if (seed && meant) return [{ trial: await plainTrialOf(proof, seed), at, error }];
  }
  return [];
}
