import { basename } from "node:path";
import { OUTCOMES, withoutHook } from "../describe/consequences.js";
import { callerOf } from "../describe/phrases.js";
import { explorationOf, plainTrialOf } from "../explore/explore.js";
import { comparisonMoves, comparisonsIn, hasEffect } from "../explore/moves.js";
import type { Proof } from "../explore/proof.js";
import { placeOfPattern } from "../explore/rules.js";
import { Explorer } from "../explore/search.js";
import { isMatched, seedsOf, toolOf } from "../explore/seeds.js";
import type { FoundHook } from "../model/discovery.js";
import type { ScenarioEvent } from "../model/scenario.js";
import type { Location } from "../model/trace.js";
import { holdsBack } from "../model/values.js";
import { isHeldBack } from "../observe/meaning.js";
import { whyDead, whyNotFired } from "../run/firing.js";
import { locationOf, sitesIn } from "../source/script.js";
import { roughWordsIn } from "../support/shell.js";
import type { Check, Fault } from "./check.js";

interface Dead {
  /** A clause. */
  why: string;
  suggestion?: string;
  /** It runs for other events. */
  isPartial?: boolean;
}

const MOST_MOVES = 6;

export const neverRuns: Check<Dead> = {
  always: true,
  isOfConfig: true,

  async find(proof) {
    const { settings, base } = proof;
    const dead = whyDead(settings);
    const why = holdsBack(base.event.expect) ? whyNotFired(settings, base.event) : undefined;
    if (dead === undefined && why === undefined) return outsideMatcher(proof);
    const trial = proof.trials[0] ?? (await proof.run(base));
    if (why !== undefined && (dead === undefined || !dead.isCertain || dead.isPartial)) {
      const isPartial = settings.wiring.switchedOff === undefined;
      return [{ trial, why: dead?.text ?? why, suggestion: dead?.suggestion, isPartial }];
    }
    return dead === undefined ? [] : [{ ...dead, trial, why: dead.text, isWarning: !dead.isCertain }];
  },

  message({ trial, why, isPartial, isWarning }) {
    const { expect } = trial.scenario.event;
    if (isPartial && holdsBack(expect))
      return `The hook must ${expect} this event, but is not run for it: ${why}.`;
    return `The hook ${isPartial ? "misses some of its events" : isWarning ? "may never run" : "never runs"}: ${why}.`;
  },

  consequence: ({ trial }, settings) => withoutHook(settings, trial),
  effect: ({ consequence }, settings) =>
    `${callerOf(settings)} goes on without the hook, so ${OUTCOMES[consequence]}.`,

  fix({ suggestion, isPartial, isWarning }, { wiring, caller }) {
    const key = /^\w+\(.+\)$/.test(wiring.matcher ?? "") && caller.configs?.dialect.conditionKey;
    const [rule, other] = (wiring.matcher ?? "").split(/(?<=\))\|/);
    const narrowing = key
      ? ` To narrow it, give the handler "${key}": ${JSON.stringify(rule)}${other ? ", and each further rule a handler of its own" : ""}.`
      : "";
    if (suggestion !== undefined) return `Did you mean ${JSON.stringify(suggestion)}?${narrowing}`;
    if (wiring.dropped !== undefined)
      return wiring.remedy ?? "Correct the config there. Until then the caller does not load the hook.";
    if (wiring.switchedOff !== undefined) return "Take the setting out, if the hook is meant to run.";
    if (isWarning && !isPartial)
      return "Check the name. If a newer version of the caller has it, waive this finding.";
    return isPartial
      ? "Widen the matcher or the condition, or expect this decision of another hook."
      : "Correct the matcher, the condition or the event, so that it fits what the hook is there for.";
  },
};

/** A warning, since a config that is not known here may register the hook for that tool too. */
async function outsideMatcher(proof: Proof): Promise<Fault<Dead>[]> {
  const { settings, scripts } = proof;
  const { sites, runs } = await explorationOf(proof);
  if (sites.length === 0) return [];
  const isIdle = !runs.some((run) => run.holds || hasEffect(run));
  const tests = runs.flatMap((run) =>
    comparisonsIn(run).filter(({ subject = run.tool }) => subject === run.tool),
  );
  // A run shows no test after the first that fits.
  const placeNaming = (event: ScenarioEvent): Location | undefined => {
    const tool = toolOf(settings, event) ?? "";
    const test = tests.find(({ pattern }) => pattern.split(/\W+/).includes(tool));
    if (test !== undefined) return placeOfPattern(test, proof);
    if (tests.length === 0) return undefined;
    const literal = sitesIn(scripts, "string", "glob").find(({ node }) => node.text === tool);
    return literal && locationOf(literal);
  };
  const name = basename(scripts[1]?.path ?? "");
  const isSame = ({ command }: FoundHook): boolean =>
    name === ""
      ? command === settings.target.command
      : roughWordsIn(command).some((word) => basename(word) === name);
  const same = settings.neighbours?.filter(isSame) ?? [];
  const isLeftOut = (event: ScenarioEvent): boolean =>
    [settings, ...same].every(({ matcher }) => !isMatched({ ...settings, matcher }, event));
  // A hook that works must name the tool itself.
  const wanted = seedsOf(settings).filter(
    (seed) => isLeftOut(seed) && (isIdle || (same.length > 0 && placeNaming(seed))),
  );
  const unmatched = { ...settings, wiring: { event: settings.event }, matcher: undefined };
  const search = new Explorer(proof);
  await search.goOn(await search.start(wanted), (run) => comparisonMoves(run, unmatched), MOST_MOVES);
  const run = search.runs.find((one) => one.holds && hasEffect(one) && isLeftOut(one.event));
  const trial = run && (await plainTrialOf(proof, run));
  if (!trial || !(await isHeldBack(trial, settings))) return [];
  const why = `it has a rule for ${run.tool}, which the matcher "${settings.matcher}" does not take`;
  return [{ trial, why, at: placeNaming(run.event), isPartial: true, isWarning: true }];
}
