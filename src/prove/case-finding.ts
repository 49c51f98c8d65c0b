// Says how a case has failed, and looks for the cause in the hooks that it went through.

import { callerNamed } from "../callers/index.js";
import { OUTCOMES, ofWrong } from "../describe/consequences.js";
import { quotedCode } from "../describe/phrases.js";
import { adviceOn } from "../model/advice.js";
import type { Case, Miss, Outcome } from "../model/cases.js";
import { DECIDED_AS } from "../model/cases.js";
import { type Finding, placeOf } from "../model/report.js";
import type { CallerOutcome, Decided, TracedLine } from "../model/run-report.js";
import { FITS_ANY_PIPE } from "../model/scenario.js";
import type { Location } from "../model/trace.js";
import { holdsBack } from "../model/values.js";
import { meaningOf } from "../observe/meaning.js";
import { sourcesOf } from "../observe/setup.js";
import { shortened } from "../support/text.js";
import type { Dispatch, Invocation } from "./dispatch.js";
import { sourceAt } from "./findings.js";
import { checkHook, runOnce, traceOnce } from "./hook.js";
import { rerunOfCase } from "./rerun.js";
import type { Registration } from "./settings.js";
import { EXPLANATIONS } from "./unseen-guard.js";

const ACCOUNTS_SHOWN = 5;

const quoted = (value: unknown): string => (value ? shortened(JSON.stringify(value), 160) : "none");

export function missText(miss: Miss, expected: Outcome, got: CallerOutcome): string {
  const isCut = got.context?.includes(expected.context ?? "");
  const [file = "", text] =
    Object.entries(expected.files ?? {}).find(([path, text]) => got.files?.[path] !== text) ?? [];
  return {
    files: `must leave ${file} as ${JSON.stringify(shortened(text ?? "", 160))}, but ${got.files?.[file] === undefined ? "it is not written" : `it is ${JSON.stringify(shortened(got.files[file], 160))}`}`,
    runs: `must have a hook start ${expected.runs}, but none does`,
    decision: `must be ${DECIDED_AS[expected.decision ?? "allow"]}, but it is ${DECIDED_AS[got.decision ?? "allow"]}`,
    stopped: "must go ahead, but it is denied",
    explicit: got.explicit
      ? "must get no answer, but a hook approves it"
      : "must be approved, but no hook says so",
    reason: `must have a reason that holds ${quoted(expected.reason)}, but the model gets ${quoted(got.reason)}`,
    context: `must give ${expected.context ? `the context ${quoted(expected.context)}` : "context"}, but the model gets ${isCut ? "it cut short" : quoted(got.context)}`,
    input: `must get the input ${quoted(expected.input)}, but ${got.input ? `it gets ${quoted(got.input)}` : "no hook changes it"}`,
  }[miss];
}

/** What a pin had, and what comes now. */
export function changeOf(
  { decision: before }: Outcome,
  { decision = "allow" }: Partial<Decided>,
  shortfall: string,
): string {
  return before && before !== decision
    ? `what was ${DECIDED_AS[before]} is now ${DECIDED_AS[decision]}`
    : `it ${shortfall}`;
}

export async function findingOfCase(
  { name, expect, pin, action, files }: Case,
  { outcome: { caller, decision = "allow" }, invocations }: Dispatch,
  shortfall: string,
  looksForCause: boolean,
): Promise<{ finding: Finding; culprit?: Registration }> {
  const { title } = callerNamed(caller);
  const change = changeOf(expect, { decision }, shortfall);
  const settings = invocations.find((one) => one.settings)?.settings;
  const subject = pin?.rule ? `the rule ${quotedCode(pin.rule)}` : settings?.event;
  const [played] = invocations.some(({ trial }) => trial?.ranStandIn) ? [] : (pin?.event.standIns ?? []);
  const unstarted = played && `${played.program.replace("./", "")} ${played.argument ?? ""}`.trim();
  const ofStandIn = unstarted && !expect.runs ? ` No hook started ${unstarted}, which the pin plays.` : "";
  const opening = pin
    ? `Under ${title}, a pin no longer holds${subject ? ` for ${subject}` : ""}: ${change}. The pin: ${name}.${ofStandIn}`
    : `Under ${title}, the case "${name}" ${shortfall}.`;
  const rerun = settings && rerunOfCase(name, files || pin ? undefined : action, settings);
  const isOpen = holdsBack(expect.decision) && decision === "allow";
  const meant = expect.decision ?? (expect.reason && decision === "deny" ? "deny" : undefined);
  const consequence = ofWrong(meant, decision);
  for (const one of looksForCause ? invocations : []) {
    const cause = await causeIn(one, isOpen);
    if (cause === undefined) continue;
    const finding: Finding = {
      ...cause,
      rerun,
      severity: "error",
      consequence:
        consequence === "no-effect" && cause.consequence !== "none" ? cause.consequence : consequence,
      message: `${opening} ${whereIs(one)}: ${cause.message}`,
    };
    return { finding, culprit: one.registration };
  }
  const exits = new Map<Invocation, TracedLine | undefined>();
  for (const one of invocations
    .filter(({ trial }) => trial?.timedOut === false && looksForCause)
    .slice(0, ACCOUNTS_SHOWN))
    exits.set(one, one.settings && (await traceOnce(one.settings)).at(-1));
  const [exit] = exits.size === 1 && !unstarted ? exits.values() : [];
  const lost = unstarted ?? pin?.rule;
  const changed = lost === undefined ? undefined : changedRuleIn([...exits.keys()], lost);
  const accounts = invocations
    .filter(({ settings, isNear }) => settings !== undefined || isNear)
    .filter((one) => changed === undefined || one === changed.by)
    .sort((a, b) => Number(b.run.fired) - Number(a.run.fired))
    .map((one) => `${whereIs(one)} ${partOf(one, exits.get(one))}`);
  const rest = accounts.splice(ACCOUNTS_SHOWN).length;
  if (rest > 0) accounts.push(`and ${rest} more`);
  const ofCallers = invocations.some(({ run }) => run.fired)
    ? ""
    : ` If it is not meant for ${title}, name its "callers".`;
  const finding: Finding = {
    code: "wrong-decision",
    severity: "error",
    consequence,
    rerun,
    ...(exit && { at: { file: exit.file, line: exit.line }, source: exit.text }),
    ...(changed?.by.settings && sourceAt(changed.at, changed.by.settings)),
    message: `${opening} ${accounts.join("; ") || "No hook is registered for it"}.`,
    effect: `${title} goes by that answer, so ${isOpen ? "the action goes ahead" : OUTCOMES[consequence]}.`,
    fix: pin
      ? "Correct the hook or its registration. If you meant the change, run `probe init --update`."
      : `Correct the hook or its registration, or else the case.${ofCallers}${settings ? adviceOn("look", settings) : ""}`,
  };
  return { finding, culprit: changed?.by.registration };
}

/** The line that has most of a pinned rule's text, where none has all of it any more. */
function changedRuleIn(
  ran: readonly Invocation[],
  rule: string,
): { by: Invocation; at: Location } | undefined {
  const bare = (text: string): string => text.replace(/[\\"'*]/g, "");
  const pattern = bare(rule);
  const lengths = [...pattern].map((_, index) => index + 1).slice(1);
  const lines = ran.flatMap((by) =>
    (by.settings ? sourcesOf(by.settings) : []).flatMap(({ file, lines }) =>
      lines.map(bare).map((text, index) => {
        const start = lengths.findLast((length) => text.includes(pattern.slice(0, length))) ?? 0;
        const end = lengths.findLast((length) => text.includes(pattern.slice(-length))) ?? 0;
        return {
          by,
          at: { file, line: index + 1 },
          isWhole: start === pattern.length,
          likeness: (start + end) / pattern.length,
        };
      }),
    ),
  );
  const [best] = lines.sort((a, b) => b.likeness - a.likeness);
  return best && best.likeness > 0.6 && !best.isWhole ? best : undefined;
}

function whereIs({ run }: Invocation): string {
  return `${shortened(run.command, 80)} (${placeOf(run.origin)})`;
}

function partOf(one: Invocation, exit?: Location): string {
  const { fired, why, decision, explicit, exitStatus } = one.run;
  if (!fired) return `does not run: ${why}`;
  return `${decision === "allow" && !explicit ? "has no objection" : `gives ${decision}`} (exit ${exitStatus}${exit ? `, at ${placeOf(exit)}` : ""})`;
}

/** What in one hook explains a failed case. One that does not fire is to blame only if it would have refused. */
async function causeIn(one: Invocation, isOpen: boolean): Promise<Finding | undefined> {
  const { settings, run, unproven } = one;
  const { hook } = one.registration;
  if (settings === undefined || unproven !== undefined || hook.refused !== undefined) return undefined;
  if (!run.fired) {
    if (!isOpen || hook.skipped !== undefined) return undefined;
    if (!holdsBack(await meaningOf((await runOnce(settings)).trial, settings.event))) return undefined;
  }
  const only = run.fired ? EXPLANATIONS : (["never-runs"] as const);
  const once = { only, sizes: [FITS_ANY_PIPE], waivers: [], mayGuess: false, envCases: [] };
  const { findings } = await checkHook({ ...settings, ...once });
  return only.flatMap((code) => findings.filter((finding) => finding.code === code))[0];
}
