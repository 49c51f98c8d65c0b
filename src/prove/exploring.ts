// Proves a hook at the events that it is found to react to.

import { phraseOf } from "../describe/phrases.js";
import { explorationOf } from "../explore/explore.js";
import { MARKED } from "../explore/inputs.js";
import type { Run } from "../explore/moves.js";
import { fires } from "../explore/proof.js";
import { baselineOf } from "../explore/sizes.js";
import type { Action } from "../model/action.js";
import type { FindingCode } from "../model/names.generated.js";
import type { Trigger } from "../model/report.js";
import { hasMadeUpWorld, isOddAction, type ScenarioEvent } from "../model/scenario.js";
import { lineKey } from "../model/trace.js";
import { meaningOf, obstacleIn } from "../observe/meaning.js";
import { reactionIn, verbOf } from "../observe/reactions.js";
import { isAtGate } from "../observe/setup.js";
import type { Settings, Trial } from "../run/trial.js";
import { fairSample } from "../support/maps.js";
import { firstOfEach, preferring } from "../support/order.js";
import { inParallel } from "../support/tasks.js";
import { counted } from "../support/text.js";
import type { Engine } from "./engine.js";

const ANSWER_CHECKS: readonly FindingCode[] = ["crashes", "cannot-block", "bad-output"];
/** What can differ from one pattern of a table to the next. */
const PATTERN_CHECKS = ANSWER_CHECKS.concat("cannot-start", "content-sensitive", "folder-sensitive");
/** What can differ on another way through a hook that has read its event. */
export const TRIGGER_CHECKS = PATTERN_CHECKS.concat("hang", "size-sensitive", "unquoted-path", "stop-loop");
/** As it is, with a few more lines, and long enough for a pipe inside the hook to break every time. */
const TRIGGER_SIZES = [0, 1000, 250_000];
/** What a made-up file or program holds says nothing of the real one, so only the form of the answer is judged. */
const FORM_CHECKS = ANSWER_CHECKS.concat("stop-loop");
const MOST = { lines: 6, patterns: 16 };

/** One finished proof for each trigger, or for a fair sample. It is on the kind of stdin on which the trigger was found. */
export async function proveTriggers(ordinary: Engine): Promise<Engine[]> {
  const { settings } = ordinary;
  const largest = settings.sizesChosen ? Math.max(...settings.sizes) : Number.POSITIVE_INFINITY;
  const sizes = settings.caller.sendsLines ? [0] : TRIGGER_SIZES.filter((bytes) => bytes <= largest);
  const triggers: { run: Run; trial: Trial; kind: string; line: string }[] = [];
  for (const [run, trial] of (await explorationOf(ordinary)).triggers) {
    const kind = `${await reactionIn(trial, settings)} ${run.event.rule?.input}`;
    const line = `${kind} ${run.event.rule && lineKey(run.event.rule.at)}`;
    if (trial.exitStatus !== 0 || (await verbOf(trial, settings)) !== undefined)
      triggers.push({ run, trial, kind, line });
  }

  const held = triggers.filter(({ run, trial }) => run.holds || trial.exitStatus !== 0);
  const ofLines = firstOfEach(triggers, ({ line }) => line).filter((one) => held.includes(one));
  const whole = new Set([...firstOfEach(triggers, ({ kind }) => kind), ...fairSample(ofLines, MOST.lines)]);
  const rest = held.filter((one) => !whole.has(one));
  const picked = new Set([...whole, ...fairSample(rest, MOST.patterns)]);
  const chosen = preferring(triggers, (one) => held.includes(one)).filter((one) => picked.has(one));
  const width = Math.ceil(settings.width / chosen.length);
  return inParallel(chosen, settings.width, (one) => {
    const { scenario } = one.trial;
    const isMadeUp =
      (scenario.event.files ?? scenario.event.standIns) !== undefined || isOddAction(scenario.event);
    const change =
      whole.has(one) && !isMadeUp
        ? { only: TRIGGER_CHECKS, sizes }
        : { only: isMadeUp ? FORM_CHECKS : PATTERN_CHECKS, sizes: [0], isOneRun: true };
    return ordinary.beside(scenario, { ...change, width }, one.trial).checked();
  });
}

/** What a pass says of the hook. `engines` are the proofs that followed the ordinary one. */
export async function accountOf(ordinary: Engine, engines: readonly Engine[]): Promise<string[]> {
  const { settings } = ordinary;
  const lines = [...ordinary.seen];
  for (const engine of engines) {
    const { base, seen } = engine;
    const trial = base.event.guessed && seen.length === 0 ? await baselineOf(engine) : undefined;
    const verb =
      trial && ((await verbOf(trial, settings)) ?? (hasMadeUpWorld(base.event) ? undefined : "failed on"));
    lines.push(...(verb ? [`${verb} ${phraseOf(base.event)}`] : seen));
  }
  const { runs, isTraced } = await explorationOf(ordinary);
  if (runs.length === 0) return [...new Set(lines)];
  const usual = await verbOf((runs[0] as Run).trial, settings);
  const events =
    runs.length === 1 ? "an ordinary event" : `${usual ? "each" : "any"} of ${counted(runs.length, "event")}`;
  const [first = `${usual ?? "never reacted to"} ${events}`, ...others] = preferring(
    [...new Set(lines)],
    (line) => /^(?:denied|asked)/.test(line),
  );
  const untraced = "; it cannot be traced, so it got only stock events and its source's strings";
  return [isTraced ? first : first + untraced, ...others];
}

/** The guessed events that the hook means to hold back, where an action says all that they need. */
export async function triggersIn(ordinary: Engine, engines: readonly Engine[]): Promise<Trigger[]> {
  const { settings } = ordinary;
  if (!isAtGate(settings)) return [];
  const triggers = new Map<string, Trigger>();
  for (const [{ event }, trial] of (await explorationOf(ordinary)).triggers) {
    const action = actionOf(event, settings);
    const isUnheard = engines.some((engine) => engine.base.event === event && engine.found("cannot-block"));
    const decision = isUnheard ? "deny" : await meaningOf(trial, settings.event);
    if (action && decision !== "allow" && obstacleIn(trial, settings) === undefined)
      triggers.set(JSON.stringify(action), { action, decision });
  }
  return [...triggers.values()];
}

export function actionOf(event: ScenarioEvent, settings: Settings): Action | undefined {
  const { edit, content, ...rest } = event.action ?? {};
  const needsMore =
    hasMadeUpWorld(event) || !/^(?:command|prompt|path|content)$/.test(event.rule?.input ?? "command");
  const action = {
    ...rest,
    ...(edit && { write: edit }),
    ...(content !== MARKED.content && !rest.read && content && { content }),
  };
  const matched = { ...settings, wiring: { event: settings.event, matcher: settings.matcher } };
  const isSent = settings.caller.eventsFor(action).includes(settings.event) && fires(matched, { action });
  return isSent && !needsMore ? action : undefined;
}
