// Sends one action through a caller's whole config: loading, matchers, every hook that fires, and their answers together.

import { join } from "node:path";
import { ALLOW, strictestOf } from "../callers/answers.js";
import { type Answer, type Caller, eventsAfter } from "../callers/caller.js";
import { callerNamed, deadEvent } from "../callers/index.js";
import { NOWHERE, WORDS } from "../events/catalog.js";
import { hasTool } from "../events/sample.js";
import { isOverLimit } from "../explore/sizes.js";
import { type Action, isInProject, kindOf } from "../model/action.js";
import { adviceOn } from "../model/advice.js";
import type { CallerName } from "../model/names.generated.js";
import type { CallerOutcome, Decided, HookRun } from "../model/run-report.js";
import type { ScenarioEvent } from "../model/scenario.js";
import { holdsBack } from "../model/values.js";
import { meaningOf, obstacleIn } from "../observe/meaning.js";
import { whyNotFired } from "../run/firing.js";
import { sampleOf } from "../run/sample.js";
import { answerIn, type Settings, type Trial } from "../run/trial.js";
import { ProbeError, whyUnproven } from "../support/errors.js";
import { groupBy, remembered } from "../support/maps.js";
import { shortened } from "../support/text.js";
import { runOnce, traceOnce } from "./hook.js";
import { chooseEvent, type Proving, type Registration, settingsFor, waiverOf } from "./settings.js";

/** One hook's part in that. */
export interface Invocation {
  registration: Registration;
  /** Absent for a hook of another event, and for one that cannot be set up. */
  settings?: Settings;
  run: HookRun;
  trial?: Trial;
  answer?: Answer;
  /** What kept it from deciding, such as a crash. */
  obstacle?: string;
  /** Why its answer, or its lack of one, is not what the caller would get. */
  unproven?: string;
  /** It does not run, but a reader would expect it to. */
  isNear?: boolean;
}

export interface Dispatch {
  outcome: CallerOutcome;
  invocations: Invocation[];
}

type ActionEvent = ScenarioEvent & { action: Action };

const knownSettings = new WeakMap<Registration, Promise<Settings>>();
const OUTPUT_SHOWN = 100_000;

/** Whose turn it is: the hooks before the action, those after it too, which can no longer decide it, or those alone. */
export type Reach = "before" | "both" | "after";

export async function dispatchAction(
  sent: ActionEvent,
  name: CallerName,
  all: readonly Registration[],
  proving: Proving,
  reach: Reach = "before",
): Promise<Dispatch> {
  const caller = callerNamed(name);
  const own = all.filter(({ hook }) => hook.caller === name);
  const first = await eventsOf(caller, sent.action, own).catch((error) => whyUnproven(error, proving));
  if (typeof first === "string")
    return { outcome: { caller: name, skipped: first, hooks: [] }, invocations: [] };

  const later = eventsAfter(caller.catalog, sent.action);
  const events = reach === "after" ? [] : first;
  const invocations: Invocation[] = [];
  for (const one of own) {
    const { event } = one.hook;
    if (!later.includes(event)) invocations.push(await select(one, events, sent, proving));
    else if (reach !== "before") invocations.push(await select(one, later, onceDone(sent), proving));
    else invocations.push(notFired(one, `${event} comes after the action, and cannot stop it`));
  }

  // Events with one role are one round, whose answers combine: an agent may have two names for an event.
  const rounds = groupBy([...events, ...later], (event) => caller.roleOf(event) ?? event);
  const answers: Answer[] = [];
  let written: Trial["written"] = {};
  for (const names of rounds.values()) {
    const [event] = names;
    const firing = names.flatMap((name) =>
      invocations.filter(({ run, settings }) => run.fired && (settings?.event ?? run.event) === name),
    );
    const round: Answer[] = [];
    let stop = whyNotReached(caller, event, strictestOf(answers, "first"));
    for (const one of firing) {
      const why = stop ?? whyMerged(caller, one, firing);
      const done =
        why === undefined
          ? await invoke(withFiles(one, written), proving.traces).catch((error) =>
              unproven(one, whyUnproven(error, proving)),
            )
          : { ...one, run: { ...one.run, fired: false, why }, unproven: undefined };
      invocations[invocations.indexOf(one)] = done;
      written = { ...written, ...done.trial?.written };
      if (done.answer === undefined) continue;
      round.push(done.answer);
      if (caller.stopsAfter?.(event, done.answer)) stop = "an earlier hook has decided";
    }
    const combined = caller.combine(event, round);
    answers.push(
      later.includes(event) && reach !== "after" ? { ...ALLOW, context: combined.context } : combined,
    );
  }

  const place = { ...NOWHERE, project: own[0]?.hook.project ?? "/project", home: proving.host.home };
  const sample =
    invocations.find(({ trial }) => trial)?.trial?.sample ??
    sampleOf({ caller, event: first[0] ?? "", matcher: undefined }, sent, place);
  const lines = sample.kind === "lines" ? (sample.text ?? sample.line(0, 0)) : undefined;
  // Nothing waits for an async hook, so it could decide nothing.
  const unsure = invocations.find((one) => one.unproven !== undefined && !one.registration.hook.isAsync);
  const whole = strictestOf(answers, "first");
  const laid = (whole.decision === "deny" && reach !== "after" ? sent : onceDone(sent)).files;
  const outcome: CallerOutcome = {
    caller: name,
    ...decided(whole),
    files: sent.watched && textsAmong({ ...sent.action.staged, ...laid, ...written }),
    unproven: unsure
      ? `${shortened(unsure.run.command, 80)}: ${unsure.unproven}`
      : sent.watched && whole.input && "a hook rewrites the input, and `files` does not follow that",
    event: sample.kind === "json" ? sample.value : lines,
    hooks: invocations.map(({ run }) => run),
  };
  return { outcome, invocations };
}

/** The hooks that the caller would start for an action which goes ahead and succeeds, once it is done. None is run. */
export async function hooksAfter(
  sent: ActionEvent,
  name: CallerName,
  all: readonly Registration[],
  proving: Proving,
): Promise<Invocation[]> {
  const later = eventsAfter(callerNamed(name).catalog, sent.action);
  const own = all.filter(({ hook }) => hook.caller === name && later.includes(hook.event));
  const selected = await Promise.all(own.map((one) => select(one, later, onceDone(sent), proving)));
  return selected.filter(({ run }) => run.fired);
}

/** The file that was written or edited is there. One that is not among the `files` held just the old text. */
function onceDone(sent: ActionEvent): ScenarioEvent {
  const { write, edit, old = WORDS.content, content = sent.action.new ?? WORDS.content } = sent.action;
  const path = write ?? edit;
  if (path === undefined || !isInProject(path)) return sent;
  const text = edit === undefined ? content : (sent.files?.[edit] ?? old).replace(old, () => content);
  return { ...sent, files: { ...sent.files, [join(path)]: text } };
}

const textsAmong = (files: Trial["written"]): Record<string, string> =>
  Object.fromEntries(
    Object.entries(files).flatMap(([path, text]) => (text === undefined ? [] : [[path, text]])),
  );

/** Each hook finds the files as the one before it has left them. */
function withFiles(one: Invocation, written: Trial["written"]): Invocation {
  const { settings } = one;
  if (settings === undefined || Object.keys(written).length === 0) return one;
  const [event] = settings.events;
  return {
    ...one,
    settings: { ...settings, events: [{ ...event, files: { ...event.files, ...textsAmong(written) } }] },
  };
}

/** The events that an action fires. Rejects where this caller has no such action. */
async function eventsOf(caller: Caller, action: Action, own: readonly Registration[]) {
  const { event, payload } = action;
  const dead = event === undefined ? undefined : deadEvent(caller, event);
  // The caller may have an event that its profile lacks.
  const isNew = own.some(({ hook }) => hook.event === event) && !dead?.isCertain;
  const events = event && isNew && !caller.events.includes(event) ? [event] : caller.eventsFor(action);
  const { tool } = action;
  const isMatched = own.some(({ hook }) => hook.matcher?.split("|").includes(tool ?? ""));
  if (tool !== undefined && caller.catalog && !isMatched && !hasTool(caller.catalog, tool))
    throw new ProbeError(`${caller.title} has no tool ${tool}`);
  if (events.length === 0) {
    const lack =
      event === undefined
        ? `event for ${kindOf(action) === "edit" ? "an" : "a"} ${kindOf(action)} action`
        : `event ${event}`;
    throw new ProbeError(
      `${caller.title} has no ${lack}${dead?.suggestion ? ` (did you mean ${dead.suggestion}?)` : ""}`,
    );
  }
  for (const name of payload === undefined ? [] : events) await chooseEvent(caller, { event: name, payload });
  return events;
}

/** Whether the caller would start this hook for one of these events. */
async function select(
  registration: Registration,
  events: readonly string[],
  sent: ScenarioEvent,
  proving: Proving,
): Promise<Invocation> {
  const { hook, absent, options } = registration;
  const { command, event, origin } = hook;
  const caller = callerNamed(hook.caller);
  if (!events.includes(deadEvent(caller, event)?.suggestion ?? event))
    return caller.roleOf(event) === "permission" && events.some((name) => caller.roleOf(name) === "tool")
      ? notFired(registration, `${event} fires only where a permission prompt would be shown`)
      : notFired(registration, `it is registered for ${event}`, false);
  if (absent !== undefined) return notFired(registration, absent);
  const fired = { registration, run: { command, event, origin, fired: true } };
  try {
    const own = await remembered(knownSettings, registration, () =>
      settingsFor({ ...registration, options: { ...options, checks: "all" } }, proving),
    );
    const settings: Settings = { ...own, events: [sent] };
    const why = whyNotFired(settings, sent);
    if (why !== undefined) return { ...notFired(registration, why), settings };
    const notRun = waiverOf(registration, "not-run") ?? hook.refused ?? hook.skipped;
    return unproven({ ...fired, settings }, notRun);
  } catch (error) {
    return unproven(fired, whyUnproven(error, proving));
  }
}

function notFired(registration: Registration, why: string, isNear = true): Invocation {
  const { command, event, origin } = registration.hook;
  return { registration, isNear, run: { command, event, origin, fired: false, why } };
}

function unproven(one: Invocation, why: string | undefined): Invocation {
  return { ...one, unproven: why, run: { ...one.run, why } };
}

function whyNotReached(caller: Caller, event: string, earlier: Answer): string | undefined {
  if (earlier.decision === "deny") return "an earlier event's hooks have refused it";
  const isGranted = earlier.approves && caller.roleOf(event) === "permission";
  return isGranted ? "an earlier hook has allowed it, so no permission is asked for" : undefined;
}

function whyMerged(caller: Caller, one: Invocation, firing: readonly Invocation[]): string | undefined {
  const { mergesEqual, title } = caller;
  const keys = ["command", "name", "condition", "pluginRoot"] as const;
  const equal = firing.filter(({ registration }) =>
    keys.every((key) => registration.hook[key] === one.registration.hook[key]),
  );
  const isMerged = mergesEqual !== undefined && one !== equal.at(mergesEqual === "first" ? 0 : -1);
  return isMerged ? `${title} runs equal commands once` : undefined;
}

async function invoke(one: Invocation, traces = false): Promise<Invocation> {
  const { settings } = one;
  if (settings === undefined || one.unproven !== undefined) return one;
  const { trial: own, lack } = await runOnce(settings);
  // The caller would have ended it.
  const trial = isOverLimit(own, settings) ? { ...own, timedOut: true, exitStatus: null } : own;
  const answer = await answerIn(trial, settings);
  const obstacle = obstacleIn(trial, settings);
  const unproven = lack ?? whyCutShort(own, settings);
  const isLost = settings.handling.isAsync && holdsBack(await meaningOf(own, settings.event));
  const lost = isLost ? `it is async, so ${settings.caller.title} does not wait for its refusal` : undefined;
  const run: HookRun = {
    ...one.run,
    why: unproven ?? obstacle ?? lost ?? answer.rejection ?? one.registration.hook.setUp,
    exitStatus: trial.exitStatus,
    stdout: shortened(trial.stdout.text, OUTPUT_SHOWN),
    stderr: shortened(trial.stderr.text, OUTPUT_SHOWN),
    ms: Math.round(trial.durationMs),
    ...decided(answer),
    trace: traces ? await traceOnce(settings) : undefined,
  };
  return { ...one, run, trial, answer, obstacle, unproven };
}

/** The probe's own limits have ended it, and not the caller's. */
function whyCutShort(trial: Trial, settings: Settings): string | undefined {
  const seconds = settings.timeoutMs / 1000;
  if (trial.timedOut && seconds < (settings.limitSeconds ?? Number.POSITIVE_INFINITY))
    return `it was still running after ${seconds} s, and its caller would wait longer; raise ${adviceOn("timeout", settings)}`;
  return trial.stdout.clipped ? obstacleIn(trial, settings) : undefined;
}

function decided({ decision, approves = false, reason, context, input }: Answer): Decided {
  return { decision, explicit: decision === "allow" ? approves : undefined, reason, context, input };
}
