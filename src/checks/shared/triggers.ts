// Finds the events that a hook answers differently from a harmless one.

import { isGate } from "../../callers/selection.js";
import { kindOf } from "../../model/action.js";
import { inWorld, type ScenarioEvent, unpadded, type World } from "../../model/scenario.js";
import type { Setup } from "../../run/setup.js";
import { answerIn, type Trial } from "../../run/trial.js";
import { shortened } from "../../support/printable.js";
import type { Proof } from "../proof.js";
import { candidatesFor, type Door, doorsOf } from "./candidates.js";
import { crashIn } from "./complaints.js";
import { whyNotFired } from "./firing.js";
import { isSlow, isStalled, ladderOf } from "./ladder.js";
import { meaningOf, obstacleIn } from "./meaning.js";

export interface Exploration {
  /** One for each way in which it reacted. */
  triggers: Trial[];
  /** The doors behind which it refused nothing, with what was tried there. */
  quiet: { door: Door; candidates: ScenarioEvent[] }[];
  /** It was refused by the hook alone, and the rest of the command line took the refusal away. */
  swallowed?: Trial;
  tried: number;
}

const MOST = { triggers: 3, candidates: 24, ifSlow: 4 };
/** What people put after a hook so that it never fails, or to keep its output. */
const TAIL =
  /\s*(?:\|\|\s*(?:true|:|exit 0|echo\b[^;&|]*)|;\s*(?:true|exit 0)|\|\s*(?:tee|cat|head|tail)\b[^;&|]*)\s*$/;
const explorations = new WeakMap<Proof, Promise<Exploration>>();

/** Done once, however many checks ask. Empty but for the ordinary event of a hook that may be explored. */
export function explorationOf(proof: Proof): Promise<Exploration> {
  const exploration = explorations.get(proof) ?? explore(proof);
  explorations.set(proof, exploration);
  return exploration;
}

/** Sends another event as the caller would, unpadded. */
export function tryEvent(
  { repeat, settings }: Proof,
  event: ScenarioEvent,
  world: World = {},
): Promise<Trial> {
  return repeat(inWorld(unpadded(event, settings.caller.stdin === "socket" ? "socket" : "pipe"), world));
}

async function explore(proof: Proof): Promise<Exploration> {
  const { settings } = proof;
  const found: Exploration = { triggers: [], quiet: [], tried: 0 };
  const [baseline] = await ladderOf(proof);
  if (
    !settings.explores ||
    !proof.isOrdinary ||
    isStalled(baseline, settings) ||
    crashIn(baseline, settings)?.isCertain
  )
    return found;
  const { launch } = settings.target;
  const line = launch.kind === "shell" && TAIL.test(launch.line) ? launch.line.replace(TAIL, "") : undefined;
  const seen = new Set([await reactionIn(baseline, settings)]);
  const doors = doorsOf(settings);
  const share = Math.ceil((isSlow(baseline) ? MOST.ifSlow : MOST.candidates) / Math.max(1, doors.length - 1));

  for (const door of doors) {
    const candidates = candidatesFor(door, proof)
      .filter((event) => whyNotFired(settings, event) === undefined)
      .slice(0, share);
    const isControlSent = whyNotFired(settings, door.control) === undefined;
    let refuses = false;
    for (const event of isControlSent ? [door.control, ...candidates] : candidates) {
      const trial = await tryEvent(proof, event);
      found.tried++;
      const reaction = await reactionIn(trial, settings);
      const isRefusal = (await meaningOf(trial, settings.event)) !== "allow";
      const key = isRefusal && event !== door.control ? `${door.kind} ${reaction}` : reaction;
      if (!seen.has(key) && found.triggers.length < MOST.triggers) found.triggers.push(trial);
      seen.add(key);
      refuses ||= isRefusal || (trial.exitStatus !== 0 && event !== door.control);
      if (trial.timedOut) return found;
      // Where all is refused, nothing more can stand out.
      if (isRefusal && event === door.control) break;
    }
    if (refuses || !isGate(settings.caller.roleOf(settings.event))) continue;
    found.quiet.push({ door, candidates });
    if (line !== undefined)
      found.swallowed ??= await firstRefused(proof, candidates, door.control, (event) =>
        tryEvent(proof, event, { line }),
      );
  }
  return found;
}

/** The trial of the first candidate that is refused when sent in this way, unless the harmless event is too. */
export async function firstRefused(
  proof: Proof,
  candidates: readonly ScenarioEvent[],
  control: ScenarioEvent,
  send: (event: ScenarioEvent) => Promise<Trial>,
): Promise<Trial | undefined> {
  const { settings } = proof;
  const isRefused = async (trial: Trial): Promise<boolean> =>
    obstacleIn(trial, settings) === undefined && (await meaningOf(trial, settings.event)) !== "allow";
  for (const event of candidates) {
    const trial = await send(event);
    if (trial.timedOut) return undefined;
    if (await isRefused(trial))
      return !(await isRefused(await send(control))) && (await isRefused(await send(event)))
        ? trial
        : undefined;
  }
  return undefined;
}

/** The same for two runs in which the hook did the same kind of thing. */
async function reactionIn(trial: Trial, setup: Setup): Promise<string> {
  const { decision, rejection, context, input } = await answerIn(trial, setup);
  const signs = [rejection, context, input, crashIn(trial, setup), trial.changedFile || undefined].map(
    (sign) => sign !== undefined,
  );
  return [trial.exitStatus, decision, await meaningOf(trial, setup.event), ...signs].join(" ");
}

/** An event in a few words, for a message. */
export function phraseOf({ words, action, given }: ScenarioEvent): string {
  const text = words?.command ?? words?.prompt ?? words?.content ?? words?.file ?? action?.[kindOf(action)];
  const tool =
    words?.command === undefined && typeof given === "object"
      ? Object.values(given).find((value) => typeof value === "string")
      : undefined;
  return text === undefined
    ? shortened(JSON.stringify(given ?? "the harmless event"), 160)
    : `${tool ? `${tool} ` : ""}${JSON.stringify(shortened(text, 120))}`;
}
