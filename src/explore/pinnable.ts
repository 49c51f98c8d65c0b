// Turns the runs in which a hook showed what it does into actions that a pin can hold.

import { eventsAfter } from "../callers/caller.js";
import type { Action } from "../model/action.js";
import type { Pinnable } from "../model/pins.js";
import { isOddAction, type ScenarioEvent } from "../model/scenario.js";
import { projectOf } from "../run/firing.js";
import type { Settings } from "../run/trial.js";
import { answerIn } from "../run/trial.js";
import type { Json, JsonObject } from "../support/json.js";
import { asObject, valueAt, withTexts } from "../support/json.js";
import { fairSample } from "../support/maps.js";
import { explorationOf, isReached } from "./explore.js";
import type { Run } from "./moves.js";
import { hasEffect, isMet } from "./moves.js";
import type { Proof } from "./proof.js";
import { fires } from "./proof.js";
import { patternOfSite } from "./rules.js";
import { eventValueOf, shapeOf } from "./seeds.js";
import { playedAs, workIn } from "./surroundings.js";

const MOST_NEAR_MISSES = 30;
/** Most formatters change these. */
const UNTIDY = { code: 'mytext  =  "mytext"\t \n\n\n', json: '{"mytext":   [1,2]}  \n\n' };

export async function pinnablesOf(proof: Proof): Promise<Pinnable[]> {
  const { settings } = proof;
  const { runs, sites } = await explorationOf(proof);
  // A variable is a guess that only a sandbox makes safe, and pins also run without one.
  const usable = runs.filter(
    ({ event, trial }) => !event.env && !isOddAction(event) && !trial.timedOut && fires(settings, event),
  );
  const isAfter = settings.caller.roleOf(settings.event) === "result" && !settings.caller.sendsLines;
  const programsOf = (run: Run | undefined) =>
    workIn(run?.trace ?? [], proof).map(({ words }) => playedAs(words, settings));
  const newProgramsOf = (run: Run) => {
    const before = new Set(programsOf(run.move?.from).map(({ program }) => program));
    return programsOf(run).filter(({ program }) => !before.has(program));
  };
  const isTelling = (run: Run): boolean =>
    !run.move ||
    hasEffect(run) ||
    (run.holds && Boolean(run.event.standIns)) ||
    (isAfter && newProgramsOf(run).length > 0);
  const nearMisses = usable.filter((run) => !isTelling(run) && !run.holds && run.move?.aim && isMet(run));

  const all: Pinnable[] = [];
  for (const run of [...usable.filter(isTelling), ...fairSample(nearMisses, MOST_NEAR_MISSES)]) {
    const { holds, move, trial } = run;
    const site = sites.findLast((one) => isReached(one, run));
    const rule =
      (move?.from.holds ? undefined : move?.aim?.comparison.pattern) ?? (site && patternOfSite(site));
    const pin = { ...pinOf(run.event, settings, isAfter), rule: holds ? rule : undefined };
    all.push({ pin, holds, isOrdinary: !move, wanted: { context: await ownContextOf(run, proof) } });
    if (!pin.after || holds) continue;
    const programs = newProgramsOf(run);
    for (const { program, argument } of programs)
      all.push({ pin: { ...pin, standIns: [{ program, argument }] }, holds, wanted: { runs: program } });
    const path = pin.write ?? pin.edit;
    if (path === undefined || !(trial.changedFile || programs.length > 0)) continue;
    const text = path.endsWith(".json") ? UNTIDY.json : UNTIDY.code;
    all.push({
      pin: { ...pin, standIns: undefined, [pin.edit ? "new" : "content"]: text },
      holds,
      wanted: { files: { [path]: text } },
    });
  }
  return all;
}

const MADE_UP = /^myfield\d+$/;

/** The `content` of a tool that is not known is only a sample's. */
const withoutMadeUp = (input: Json | undefined): JsonObject =>
  Object.fromEntries(
    Object.entries(asObject(input) ?? {}).filter(
      ([key, value]) => key !== "content" || !MADE_UP.test(String(value)),
    ),
  );

function pinOf(event: ScenarioEvent, settings: Settings, isAfter: boolean): Pinnable["pin"] {
  const { action: guessed, repository, standIns, files, transcript } = event;
  const { caller, matcher } = settings;
  const { tool: slots, matches } = shapeOf(settings);
  const value = withTexts(eventValueOf(settings, event), (text) =>
    text.replace(`${projectOf(settings)}/`, ""),
  );
  const { content, ...rest } = guessed ?? {};
  const use = slots && {
    tool: String(valueAt(value, slots.name)),
    input: withoutMadeUp(valueAt(value, slots.input)),
  };
  const action: Action = guessed
    ? { ...rest, ...(!rest.read && { [rest.edit ? "new" : "content"]: content }) }
    : { ...use };
  const events = isAfter ? eventsAfter(caller.catalog, action) : caller.eventsFor(action);
  const isSent = events.includes(settings.event);
  // A marker alone says nothing.
  const changed = (event.fields ?? [])
    .filter(({ path, value }) => !MADE_UP.test(String(value)) && (guessed || path[0] !== slots?.input[0]))
    .map(({ path, value }) => [path.join("."), value]);
  const keys = slots
    ? [slots.name, slots.input].map(([key]) => String(key))
    : matcher && matches
      ? [matches.key]
      : [];
  const payload = keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, value[key]])) : undefined;
  return {
    ...(isSent ? action : { event: settings.event, payload }),
    ...{ files, repository, reply: transcript?.reply, after: (isSent && isAfter) || undefined },
    standIns: standIns?.map(({ program, argument, fails, output }) => ({
      program,
      argument,
      fails: fails || undefined,
      output: output || undefined,
    })),
    fields: changed.length > 0 ? Object.fromEntries(changed) : undefined,
  };
}

/** The longest stretch of its new context that its source holds, since the rest may differ from day to day. Empty for none. */
async function ownContextOf({ trial, move }: Run, { settings, scripts }: Proof): Promise<string | undefined> {
  const { context } = await answerIn(trial, settings);
  const before = move && (await answerIn(move.from.trial, settings)).context;
  if (!context?.trim() || context === before) return undefined;
  const words = context.split(/(?<=\s)/).slice(0, 200);
  const stretches = words.flatMap((_, start) =>
    [2, 3, 4, 5, 6].map((count) =>
      words
        .slice(start, start + count)
        .join("")
        .trim(),
    ),
  );
  const isOwn = (text: string): boolean =>
    text.length > 7 && !before?.includes(text) && scripts.some((script) => script.text.includes(text));
  return stretches.filter(isOwn).sort((a, b) => b.length - a.length)[0] ?? "";
}
