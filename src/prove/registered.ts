// Proves the hooks that configs register. `probe scan` and Nix's proveConfig both come here.

import { callerNamed } from "../callers/index.js";
import { inWords, type Reason } from "../model/reason.js";
import type { CaseRecord, Control, HookReport, Problem, RealRecord, Report } from "../model/report.js";
import { runControl } from "../run/control.js";
import { whyDead } from "../run/firing.js";
import { needsCopy } from "../run/stage.js";
import { survey } from "../run/workspace.js";
import { whyUnproven } from "../support/errors.js";
import { groupBy } from "../support/maps.js";
import { inParallel } from "../support/tasks.js";
import { type CaseResult, eventsFromCases } from "./cases.js";
import { checkHook } from "./hook.js";
import { bareResult, type Circumstances, hookReportOf, judge, type Result } from "./judge.js";
import { decisionsOf, type Proving, type Registration, settingsFor, waiverOf } from "./settings.js";

const AMPLE_SECONDS = 10;

/** `onResult` gets each as it is made, for whoever may be interrupted. */
export async function proveRegistered(
  all: readonly Registration[],
  cases: readonly CaseResult[],
  proving: Proving,
  onResult?: (one: Registration, result: Result) => void,
): Promise<Map<Registration, Result>> {
  const { jobs = 1, isolate, onProgress } = proving;
  const results = new Map(all.map((one) => [one, resultUnlessRun(one, proving)]));
  const runnable = all.filter((one) => results.get(one) === undefined);
  if (runnable.length > 0) {
    let done = 0;
    onProgress?.(done, runnable.length);
    const control = runControl(proving);
    // It is awaited beside the first hook's trials.
    control.catch(() => {});
    const prove = (one: Registration, width: number) => proveOne(one, cases, proving, control, width);
    // Without isolation, two runs of one command could meet in a lock or a fixed path.
    const lanes = [...groupBy(runnable, (one) => (isolate ? one : one.hook.command)).values()];
    const slowed = new Set<Registration>();
    await inParallel(lanes, jobs, async (lane) => {
      for (const one of lane) {
        const result = await prove(one, Math.ceil(jobs / lanes.length));
        results.set(one, result);
        if (jobs > 1 && lanes.length > 1 && mayHaveBeenSlowed(one, result)) slowed.add(one);
        onResult?.(one, result);
        onProgress?.(++done, runnable.length);
      }
    });
    await control;
    for (const one of slowed) results.set(one, await prove(one, 1));
  }
  return results as Map<Registration, Result>;
}

/** The result of a hook that is not to be run. */
export function resultUnlessRun(
  one: Registration,
  { checks, isolate }: Pick<Proving, "checks" | "isolate">,
): Result | undefined {
  const { hook } = one;
  const caller = callerNamed(hook.caller);
  const waiver = waiverOf(one, "not-run");
  if (waiver !== undefined) return unrun(one, { skipped: { kind: "waiver", text: waiver } });
  if (checks === "drain" && caller.worksOnStage?.(hook.event))
    return unrun(one, { skipped: { kind: "no-stdin" } });
  const mustDecide = checks !== "drain" && decisionsOf(one).length > 0;
  const leftOut = (reason: Reason): Result =>
    unrun(one, mustDecide ? { doubts: [reason] } : { skipped: reason });
  if (hook.skipped !== undefined) return leftOut(inWords(hook.skipped));
  const isCopied = isolate === false && needsCopy({ caller, event: hook.event, isolate, handling: hook });
  if (isCopied && hook.project !== undefined && !survey(hook.project).isSmall)
    return leftOut({ kind: "too-large" });
  return hook.refused === undefined ? undefined : unrun(one, { doubts: [inWords(hook.refused)] });
}

export function unrun(one: Registration, why: Partial<Pick<Result, "doubts" | "skipped">>): Result {
  const { command, caller, event, matcher, origin } = one.hook;
  const doubtWaiver = waiverOf(one, "not-proven");
  return bareResult({ command, caller, event, matcher, origin, doubtWaiver, ...why });
}

async function proveOne(
  one: Registration,
  cases: readonly CaseResult[],
  proving: Proving,
  control: Promise<Control>,
  width: number,
): Promise<Result> {
  const decisions = decisionsOf(one);
  const skipsDecisions = proving.checks === "drain" && decisions.length > 0;
  const { decided, allowed, pinned } = eventsFromCases(one, cases);
  try {
    const settings = await settingsFor(one, proving, skipsDecisions ? [] : decisions);
    settings.events = [...settings.events, ...decided];
    settings.neighbours = proving.allHooks?.filter(
      ({ caller, event }) => caller === one.hook.caller && event === one.hook.event,
    );
    // Where it cannot be explored, a pin shows that it is a guard.
    if (!settings.mayGuess) settings.events = [...settings.events, ...pinned.slice(0, 1)];
    const result = await checkHook({ ...settings, allowed, width: Math.min(width, settings.width) }, control);
    const dead = settings.checks === "drain" ? whyDead(settings) : undefined;
    const notes = [...result.notes];
    if (skipsDecisions) notes.push("the drain checks do not try its expected decisions");
    if (dead?.isCertain) notes.push(`the drain checks do not judge this: ${dead.text}`);
    const pins = cases.filter(({ pin, all }) => pin && all.includes(one));
    const rules = result.rules?.map((rule) =>
      rule.reached && pins.length > 0
        ? { ...rule, pinned: pins.some(({ pin }) => pin?.rule === rule.pattern) }
        : rule,
    );
    const advice = one.hook.setUp ? [...(result.advice ?? []), one.hook.setUp] : result.advice;
    return {
      ...result,
      rules,
      advice,
      origin: one.hook.origin,
      notes,
      doubtWaiver: waiverOf(one, "not-proven"),
    };
  } catch (error) {
    return unrun(one, { doubts: [inWords(whyUnproven(error, proving))] });
  }
}

/** It ran out of time, and other hooks could be why: its timeout is tight, or it ends on other trials. */
function mayHaveBeenSlowed({ options }: Registration, result: Result): boolean {
  const ended = result.trials.map(({ exitStatus }) => exitStatus !== null);
  if (!ended.includes(false) || judge(result).status === "passed") return false;
  return (options.timeout ?? AMPLE_SECONDS) < AMPLE_SECONDS || ended.includes(true);
}

/** All that a scan, or a Nix job, has shown. */
export interface Results {
  hooks: ReadonlyMap<Registration, Result>;
  cases: readonly CaseResult[];
  /** The actions that a real agent attempted beside the cases, where they did not pass. */
  extras?: readonly Result[];
  real?: RealRecord[];
  problems: readonly Problem[];
}

/** What the baselines make of each result. */
export type Baselined = ReadonlyMap<Result, Circumstances["baseline"]>;

export function reportOf(
  { hooks, cases, extras = [], real, problems }: Results,
  baselined: Baselined = new Map(),
): Omit<Report, "version" | "ok"> & { problems: Problem[] } {
  const entryOf = (result: Result, failedCase?: Circumstances["failedCase"]): HookReport =>
    hookReportOf(result, { baseline: baselined.get(result), failedCase });
  const failed = cases.filter(({ result }) => entryOf(result).status === "failed");
  const failedCaseOf = (hook: Registration): Circumstances["failedCase"] => {
    const one = failed.find(({ suspects }) => suspects.hooks.includes(hook));
    return one && { kind: "failed-case", name: one.name, isSure: one.suspects.isSure };
  };
  // A case that did not pass by itself is listed among the hooks too.
  const listedCases = cases
    .map(({ result }) => result)
    .filter(({ findings, doubts }) => findings.length + doubts.length > 0);
  const records = cases.map(({ name, caller, origin, result }): CaseRecord => {
    const { status, reason } = entryOf(result);
    return { name, caller, origin, status, reason };
  });
  return {
    hooks: [
      ...[...hooks].map(([hook, result]) => entryOf(result, failedCaseOf(hook))),
      ...[...listedCases, ...extras].map((result) => entryOf(result)),
    ],
    cases: records.length > 0 ? records : undefined,
    real,
    problems: [...problems],
  };
}
