import { callerNamed } from "../../callers/index.js";
import { ofWrong } from "../../checks/shared/consequences.js";
import { holdsBack } from "../../checks/shared/firing.js";
import { obstacleIn } from "../../checks/shared/meaning.js";
import { entryOfCase } from "../../model/cases.js";
import type { FindingCode } from "../../model/names.generated.js";
import type { CaseRecord, Finding, HookReport, RealRecord } from "../../model/report.js";
import type { Happening } from "../../run/agent/attempt.js";
import type { CaseResults } from "../cases.js";
import type { Registration } from "../registered.js";
import type { Claim } from "./claims.js";
import { BY_OWN_RULES } from "./observe.js";

// What a real agent's outcome means for a case, a trigger and the profile.

/** The findings that rest on the profile's word that the caller does not run or obey a hook. */
const OF_THE_PROFILE: readonly FindingCode[] = ["never-runs", "cannot-block", "misreads-event", "bad-output"];

/** How it falls short, as "must…, but…". With nobody there to ask, an agent takes a question for a refusal. */
export function missOfReal(
  { judged, sending }: Claim,
  { wentAhead, ranRewritten, timesTold }: Happening,
): string | undefined {
  if (judged === undefined)
    return wentAhead && holdsBack(sending.outcome.decision)
      ? "is held back by a hook, but goes ahead"
      : undefined;
  const { decision, reason, context, input } = judged.one.expect;
  if (holdsBack(decision) && wentAhead) return "must be held back, but goes ahead";
  if (!wentAhead && (decision === "allow" || (decision ?? reason) === undefined))
    return "must go ahead, but is held back";
  if (typeof input?.command === "string" && !ranRewritten)
    return `must run as ${JSON.stringify(input.command)}, but does not`;
  // A refused prompt's reason is for the user, and a question's too.
  const told = [
    context,
    sending.outcome.decision === "ask" || judged.one.action.prompt !== undefined ? undefined : reason,
  ];
  const lost = told.find((text) => text !== undefined && (timesTold(text) ?? 1) < 1);
  return lost && `must tell the model ${JSON.stringify(lost)}, but does not`;
}

/** Whether a run shows all that the case expects, so that it can overrule the profile's failure. */
function isInFullView({ judged }: Claim): boolean {
  const { decision, explicit, input = {} } = judged?.one.expect ?? {};
  return decision !== "ask" && explicit === undefined && Object.keys(input).every((key) => key === "command");
}

export function recordOfReal(
  claim: Claim,
  outcome: Happening | string,
  version: string | undefined,
  { reports, results }: { reports: ReadonlyMap<Registration, HookReport>; results: CaseResults },
): RealRecord {
  const { name, caller, origin, judged, sending } = claim;
  const agent = [callerNamed(caller).title, version].filter(Boolean).join(" ");
  const settle = (status: CaseRecord["status"], reason?: string, findings: Finding[] = []): void => {
    const record = Object.assign(judged?.record ?? { name, caller, origin }, { status, reason });
    results.reports = results.reports.filter(
      (report) => !(report.origin === origin && report.case === name && report.caller === caller),
    );
    if (status !== "passed") results.reports.push({ ...entryOfCase(record), findings });
  };
  // What the sandbox keeps from a hook, it keeps from it under the real agent too.
  const doubt = typeof outcome === "string" ? outcome : sending.outcome.unproven;
  if (typeof outcome === "string" || (doubt !== undefined && judged?.record.status !== "passed")) {
    const reason = version === undefined ? doubt : `under ${agent}, ${doubt}`;
    // An agent that hangs or stops at a login must not get by for lack of a case.
    const isExcused =
      claim.isExtra && ((outcome === BY_OWN_RULES && !claim.isLarger) || typeof outcome !== "string");
    const status = isExcused ? "skipped" : "not-proven";
    if (status === "not-proven" && judged?.record.status !== "failed") settle(status, reason);
    return { name, caller, version, status, reason };
  }

  const { wentAhead, hookRan } = outcome;
  const isProfileOutOfDate = wentAhead === holdsBack(sending.outcome.decision);
  const miss = missOfReal(claim, outcome);
  // Where the two agree that it fails, the profile's finding names the cause.
  if (miss !== undefined && judged?.record.status !== "failed")
    settle("failed", undefined, [findingOfReal(claim, outcome, agent, miss)]);
  const isSaved = miss === undefined && isProfileOutOfDate && isInFullView(claim) && !hasFailingHook(claim);
  if (isSaved && judged !== undefined) settle("passed");
  if (isSaved && !wentAhead) excuseHook(claim, reports, agent);
  if (isProfileOutOfDate) {
    const message = `hookproof's profile of ${callerNamed(caller).title} is out of date for ${version}: it says that "${name}" ${wentAhead ? "is held back" : "goes ahead"}, and it really ${wentAhead ? "goes ahead" : "is held back"}`;
    results.problems.push({ severity: "warning", ...origin, message });
  }
  const status =
    miss !== undefined || judged?.record.status === "failed" || (judged === undefined && wentAhead)
      ? "failed"
      : "passed";
  return {
    name,
    caller,
    version,
    status,
    hookRan,
    wentAhead: wentAhead || outcome.ranRewritten,
    ...(isProfileOutOfDate && { isProfileOutOfDate }),
  };
}

/** An agent may take a crash for a refusal, but then no hook has decided anything. */
function hasFailingHook({ sending }: Claim): boolean {
  return sending.turns.some(
    ({ trial, settings }) => trial && settings && obstacleIn(trial, settings) !== undefined,
  );
}

function findingOfReal(
  { name, judged }: Claim,
  { wentAhead, hookRan }: Happening,
  agent: string,
  miss: string,
): Finding {
  const wanted = judged?.one.expect.decision ?? (judged === undefined ? "deny" : undefined);
  return {
    code: hookRan ? "wrong-decision" : "never-runs",
    severity: "error",
    consequence: ofWrong(wanted === "ask" ? "deny" : wanted, wentAhead ? "allow" : "deny"),
    message: `Under the real ${agent}, "${name}" ${miss}. ${hookRan ? "A" : "No"} hook ran for it.`,
    effect: "This was seen with the agent itself, and the config as it is.",
    fix: hookRan
      ? "Have the hook read its whole event, and answer as this version takes it. Or go back to a version of the agent that obeys it."
      : "Look for a setting that this version refuses, as it may then drop the whole file. Or go back to a version that loads it.",
  };
}

/** Only where one hook alone was blamed is it sure that the agent has obeyed that one. */
function excuseHook({ sending }: Claim, reports: ReadonlyMap<Registration, HookReport>, agent: string): void {
  const isOfProfile = ({ code, severity }: Finding): boolean =>
    severity === "error" && OF_THE_PROFILE.includes(code);
  const blamed = sending.turns.flatMap(({ registration, settings }) => {
    const report = settings && reports.get(registration);
    return report?.findings.some(isOfProfile) ? report : [];
  });
  const [report] = blamed;
  if (report === undefined || blamed.length > 1) return;
  report.findings = report.findings.map((finding) =>
    isOfProfile(finding)
      ? { ...finding, severity: "warning", effect: `The real ${agent} obeys the hook all the same.` }
      : finding,
  );
  if (!report.findings.some(({ severity }) => severity === "error"))
    Object.assign(report, { status: "passed", ok: true });
}
