// Why no event can take a hook to one of its refusals, whatever its patterns are.

import { type Comparison, lastLineOf, stepsOf, type Trace } from "../model/trace.js";
import { exitBefore, type Refusal, waitsOn } from "../source/refusals.js";
import { isSameLine, locationOf, nodeTexts, ranIn, type SourceSite, sitesIn } from "../source/script.js";
import { isInCondition } from "../source/tree.js";
import type { Json } from "../support/json.js";
import { nearestName } from "../support/text.js";
import type { DeadRule } from "./dead-patterns.js";
import { type Exploration, explorationOf } from "./explore.js";
import type { Run } from "./moves.js";
import { type Proof, scenarioOf } from "./proof.js";
import { eventValueOf } from "./seeds.js";

/** What a first stop never has. */
const OTHER_STOPS = [true, "", undefined];

export async function deadRefusalsIn(proof: Proof): Promise<DeadRule[]> {
  const exploration = await explorationOf(proof);
  const { unreached, runs } = exploration;
  const [dead] = unreached.flatMap(
    (site) => afterExit(site, runs) ?? site.tests.flatMap((test) => blindTest(test, runs, proof) ?? []),
  );
  const cause = dead ?? (await behindFirstStop(proof, exploration));
  return cause === undefined ? [] : [{ ...cause, event: proof.base.event }];
}

type Cause = Omit<DeadRule, "event">;

function afterExit(site: Refusal, runs: readonly Run[]): Cause | undefined {
  const exit = exitBefore(site);
  if (exit === undefined || runs.some(({ trace }) => ranIn(trace, site))) return undefined;
  const at = { ...locationOf(site), line: (site.conditions[0] ?? site.node).line };
  const why = `it stands after the exit on line ${exit.line}`;
  return { at, why, cure: "Move it before that exit, or delete it.", isWarning: true };
}

/** A test that gets nothing of the action in any run, but a misspelt variable or another part of what git hands over. */
function blindTest(site: SourceSite, runs: readonly Run[], { scripts }: Proof): Cause | undefined {
  const { script, node: condition } = site;
  const isOwn = ({ at }: Comparison): boolean => at.file === script.path && isInCondition(condition, at.line);
  const tests = runs.flatMap((run) =>
    stepsOf(run.trace, "compared")
      .filter(isOwn)
      .map((test) => ({ ...test, run })),
  );
  const at = tests[0]?.at;
  if (at === undefined) return undefined;
  const getsFileName = tests.every(
    ({ subject, run }) => run.event.action?.commitMessage && subject === run.trial.sample.args?.[0],
  );
  if (getsFileName)
    return {
      at,
      why: "it is given the name of the message's file, and not its text",
      cure: "Read that file.",
    };
  if (tests.every(({ subject = "", pattern }) => /^[\da-f]{40}$/.test(subject) && /[g-z]{2}/.test(pattern)))
    return {
      at,
      why: "it is given a commit's id, and not a ref",
      cure: "git's order is: local ref, local id, remote ref, remote id.",
    };
  if (script.language !== "shell" || tests.some(({ subject }) => subject !== "")) return undefined;
  const assigned = nodeTexts(scripts, "assign");
  const words = scripts.flatMap(({ lines }) => lines.join("\n").match(/(?<![\w${])\w+/g) ?? []);
  const unset = condition.text
    .match(/(?<=\$\{?)[a-zA-Z]\w+/g)
    ?.find((name) => !words.includes(name) && nearestName(name, assigned));
  if (unset === undefined) return undefined;
  const cure = `Did you mean $${nearestName(unset, assigned)}?`;
  return { at, why: `it tests $${unset}, which nothing sets`, cure };
}

/** A Stop hook gets to its test only where stop_hook_active is not what an agent sends at first. */
async function behindFirstStop(proof: Proof, { runs, sites }: Exploration): Promise<Cause | undefined> {
  const [seed] = runs;
  const { settings } = proof;
  if (seed === undefined || eventValueOf(settings, seed.event).stop_hook_active !== false) return undefined;
  const at = lastLineOf(seed.trace);
  const getsToTest = (trace: Trace): boolean =>
    trace.some((step) => step.at.line > (at?.line ?? 0) && sites.some((site) => waitsOn(site, step.at)));
  if (at === undefined || !sites.some(({ script }) => script.file === at.file)) return undefined;
  if (runs.some((run) => run.holds || !isSameLine(lastLineOf(run.trace) ?? at, at))) return undefined;
  for (const value of OTHER_STOPS) {
    const fields = [{ path: ["stop_hook_active"], value: value as Json }];
    if (!getsToTest((await proof.trace(scenarioOf(settings, { ...seed.event, fields }))).trace)) continue;
    const why = "the hook leaves here when stop_hook_active is false, as it is at every first stop";
    const exit = sitesIn(proof.scripts).findLast((site) => isSameLine(locationOf(site), at));
    const { line } = exit?.placed.find(({ kind }) => kind === "branch") ?? at;
    return { at: { ...at, line }, why, cure: "Leave only when that field is true." };
  }
  return undefined;
}
