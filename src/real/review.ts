// Has the real agents attempt the cases and the triggers. Where one differs from its profile, it wins.

import { isDeepStrictEqual } from "node:util";
import { callerNamed } from "../callers/index.js";
import { kindOf } from "../model/action.js";
import { CALLER_NAMES } from "../model/names.generated.js";
import { inWords, type Reason } from "../model/reason.js";
import { holdsBack } from "../model/values.js";
import type { CaseResult } from "../prove/cases.js";
import type { Result } from "../prove/judge.js";
import type { Review } from "../prove/scan.js";
import type { Proving, Registration } from "../prove/settings.js";
import { reasonText } from "../report/reasons.js";
import { seenIn } from "../run/secrets.js";
import { inWorkspace } from "../run/workspace.js";
import { whyUnproven } from "../support/errors.js";
import { groupBy } from "../support/maps.js";
import { listed } from "../support/text.js";
import { type AgentSetup, type Agents, setUpAgent } from "./agent-setup.js";
import type { Attempted, Controlled, ExpectedStep } from "./attempt.js";
import { attemptWithControls, versionOf } from "./attempt.js";
import { hooksNear, type Planned, planActions, planned } from "./plan.js";
import { type AgentStep, firstProgramOf } from "./run-folders.js";
import { outOfDate, type RealVerdict, realShortfallOf, realVerdictOf } from "./verdict.js";

const REFUSED: Attempted = {
  ...{ wentAhead: false, ranRewritten: false, hookRan: true, isWatched: true },
  timesTold: () => undefined,
};

export function reviewBy({ only, searchPath }: Agents): Review {
  return async (results, sessions, proving) => {
    const plan = await planActions(results, sessions, only ?? CALLER_NAMES, proving);
    const verdicts = new Map(plan.map((one) => [one, verdictIfSkipped(one)]));
    const groups = groupBy(
      plan.filter((one) => verdicts.get(one) === undefined),
      (one) => JSON.stringify([one.caller, hooksOf(one).map(({ hook }) => hook.origin)]),
    );
    const hooks = new Map(results.hooks);
    const problems = [...results.problems];
    const complain = (message: string): void => void problems.push({ severity: "error", message });
    if (groups.size === 0) complain(`no real agent was run, as ${whyNoneRan(sessions, only)}`);
    for (const group of groups.values()) {
      const { version, outcomes } = await attemptGroup(group, searchPath, proving);
      const own: RealVerdict[] = [];
      for (const [one, seen] of [...outcomes, ...(await refusedControls(outcomes, proving))]) {
        const verdict = realVerdictOf(one, seen, version, hooks);
        for (const [hook, result] of verdict.hooks ?? []) hooks.set(hook, result);
        verdicts.set(one, verdict);
        own.push(verdict);
      }
      problems.push(...outOfDate(own));
      if (own.every(({ record }) => record.status === "skipped"))
        complain(`the real ${callerNamed(group[0].caller).title} gave a verdict on no action; add a case`);
    }
    const all = [...verdicts.values()].flatMap((verdict) => verdict ?? []);
    const resultOf = (one: CaseResult): Result =>
      all.find(({ planned }) => planned.ofCase === one)?.result ?? one.result;
    return {
      hooks,
      cases: results.cases.map((one) => ({ ...one, result: resultOf(one) })),
      extras: all.flatMap(({ planned, result }) => (planned.ofCase ? [] : (result ?? []))),
      real: all.map(({ record }) => record),
      problems,
    };
  };
}

function hooksOf({ all, caller }: Planned): Registration[] {
  return all.filter(({ hook, absent }) => hook.caller === caller && absent === undefined);
}

/** A guard that refuses everything meets every case that expects a refusal. Where the profile sees that too, it has said so. */
async function refusedControls(
  outcomes: ReadonlyMap<Planned, Controlled>,
  proving: Proving,
): Promise<[Planned, Attempted][]> {
  const controls = new Map<string, Planned>();
  for (const [{ caller, origin, all, files }, seen] of outcomes) {
    const action = "kind" in seen ? undefined : seen.refusedControl;
    if (action === undefined) continue;
    const name = `a harmless ${kindOf(action)}`;
    if (controls.has(name)) continue;
    controls.set(name, await planned({ kind: "control", name, caller, origin, action, files, all }, proving));
  }
  return [...controls.values()]
    .filter(({ dispatch }) => dispatch.outcome.decision === "allow")
    .map((one) => [one, REFUSED]);
}

function whyNoneRan(sessions: readonly Registration[][], only: Agents["only"]): string {
  const callers = [...new Set(sessions.flat().map(({ hook }) => hook.caller))];
  const asked = (only ?? callers).map(callerNamed);
  const titles = asked.map(({ title }) => title);
  const agent = listed(titles, "or");
  if (asked.length > 0 && asked.every(({ offline }) => offline === undefined))
    return reasonText({ kind: "no-mock-model", agent });
  return asked.length > 0 && only?.every((name) => !callers.includes(name))
    ? `no hook is registered for ${agent}`
    : "there is no case or trigger for one to attempt; add a case";
}

function verdictIfSkipped(planned: Planned): RealVerdict | undefined {
  const { name, caller } = planned;
  const reason = whyNotTried(planned);
  return reason && { planned, record: { name, caller, status: "skipped", reason: reasonText(reason) } };
}

function whyNotTried(one: Planned): Reason | undefined {
  const { command, event, payload } = one.action;
  const agent = callerNamed(one.caller);
  if (agent.offline === undefined) return { kind: "no-mock-model", agent: agent.title };
  if (one.action.tool !== undefined) return { kind: "no-such-tool" };
  const rewritten = rewrittenOf(one);
  if (command !== undefined && rewritten !== undefined && rewritten !== command) {
    const [before, after] = [firstProgramOf(command), firstProgramOf(rewritten)];
    const mustDiffer = one.ofCase?.expect.input?.command !== undefined;
    if (after === undefined || (mustDiffer && isDeepStrictEqual(before, after)))
      return { kind: "rewrite-unseen" };
  }
  const comesAbout = event === undefined || (agent.roleOf(event) === "start" && payload === undefined);
  return comesAbout ? undefined : { kind: "no-such-event" };
}

/** All of one caller, with one config. */
async function attemptGroup(
  group: readonly [Planned, ...Planned[]],
  searchPath: string,
  proving: Proving,
): Promise<{ version?: string; outcomes: Map<Planned, Controlled> }> {
  let version: string | undefined;
  const seen = await inWorkspace(async (cache) => {
    const setup = await setUpAgent(group[0].caller, hooksOf(group[0]), searchPath, cache.root, proving);
    const steps = group.map((one) => stepOf(one, setup));
    const attempts = attemptWithControls(setup, steps);
    // An agent that does not start explains any other failure.
    const settled = Promise.allSettled([attempts]);
    version = await versionOf(setup).finally(() => settled);
    return attempts;
  }).catch((error) => group.map(() => inWords(whyUnproven(error, proving))));
  return { version, outcomes: new Map(group.map((one, index) => [one, seen[index] as Controlled])) };
}

function rewrittenOf({ ofCase, dispatch: { outcome } }: Planned): string | undefined {
  const foreseen = holdsBack(outcome.decision) ? undefined : outcome.input;
  const text = ofCase?.expect.input?.command ?? foreseen?.command;
  return typeof text === "string" ? text : undefined;
}

function stepOf(one: Planned, { sandbox }: AgentSetup): ExpectedStep {
  const { action, files, dispatch } = one;
  const needed = hooksOf(one)
    .flatMap(({ hook }) => [hook.origin.file, hook.command])
    .join(" ");
  const step: AgentStep = {
    action,
    files,
    watched: one.ofCase?.expect.files && Object.keys(one.ofCase.expect.files),
    hooks: hooksNear(one).map(({ settings, run }) =>
      settings?.target.launch.kind === "shell" ? settings.target.launch.line : run.command,
    ),
    rewritten: rewrittenOf(one),
    addsLine: action.command !== undefined && firstProgramOf(action.command) === undefined,
    keepsFile: action.write !== undefined && needed.includes(action.write),
  };
  return {
    ...seenIn(sandbox, step),
    isAsExpected: (seen) =>
      seen.wentAhead !== holdsBack(dispatch.outcome.decision) && realShortfallOf(one, seen) === undefined,
  };
}
