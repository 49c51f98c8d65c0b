// The first events that a hook is traced on: one for each thing that its caller may hand it.

import type { SampleEvent } from "../events/catalog.js";
import { type EventShape, type Job, NOTES, WORDS } from "../events/catalog.js";
import { subjectsOf } from "../events/matching.js";
import type { Action } from "../model/action.js";
import type { Repository, ScenarioEvent } from "../model/scenario.js";
import { sampleFor } from "../run/firing.js";
import type { Settings } from "../run/trial.js";
import { entryOf, type JsonObject, textsIn, valueAt, withValueAt } from "../support/json.js";
import { oncePer, remembered } from "../support/maps.js";
import { firstOfEach } from "../support/order.js";
import { type Input, inputsOf, isMarked, MARKED, withFields } from "./inputs.js";

const ACTIONS = {
  command: { command: MARKED.command },
  write: { write: MARKED.path, content: MARKED.content },
  edit: { edit: MARKED.path, content: MARKED.content },
  read: { read: MARKED.path, content: MARKED.content },
} satisfies Partial<Record<Job, Action>>;
const PROSE: readonly unknown[] = Object.values(WORDS);
const OF_THE_SESSION = /(?:_id|Id|^cwd|[tT]ranscript.*|event_name|version|timestamp)$/;

export const SAMPLE_REPOSITORY: Repository = {
  branch: MARKED.branch,
  file: MARKED.path,
  added: MARKED.content,
};

export const sampleRepositoryOf = ({ handling }: Settings): Repository => ({
  ...SAMPLE_REPOSITORY,
  file: handling.picking?.sample.file ?? MARKED.path,
});

export const shapeOf = ({ caller, event }: Settings): EventShape =>
  entryOf(caller.catalog?.events ?? {}, event) ?? {};

const samplesOf = oncePer((_: Settings) => new WeakMap<ScenarioEvent, SampleEvent>());

export function eventValueOf(settings: Settings, event: ScenarioEvent): JsonObject {
  const sample = remembered(samplesOf(settings), event, () => sampleFor(settings, event));
  return sample.kind === "json" ? sample.value : {};
}

export function toolOf(settings: Settings, event: ScenarioEvent): string | undefined {
  const slot = shapeOf(settings).tool?.name;
  return slot && String(valueAt(eventValueOf(settings, event), slot));
}

export function isMatched(settings: Settings, event: ScenarioEvent): boolean {
  return settings.caller.matches(settings.matcher, settings.event, eventValueOf(settings, event));
}

/** Also those that its matcher does not take. */
export function seedsOf(settings: Settings): ScenarioEvent[] {
  const { caller, event, wiring } = settings;
  if (caller.sendsLines) {
    const takesMessage = caller.eventsFor({ commitMessage: "" }).includes(event);
    const action = takesMessage ? { commitMessage: MARKED.prompt } : undefined;
    const staged = sampleRepositoryOf(settings);
    if (caller.worksOnStage?.(event)) return [{ action, repository: staged, guessed: true }];
    const repository = { ...staged, message: MARKED.prompt };
    return [{ action: { push: MARKED.ref }, repository, guessed: true }];
  }
  const shape = shapeOf(settings);
  const tools = caller.catalog === undefined ? [] : subjectsOf(caller.catalog, shape);
  const canTell = (job: Job): boolean =>
    Boolean(shape.tells?.[job] ?? tools.some(({ does, inputFor }) => inputFor && does?.includes(job)));
  // A condition such as Bash(git push *) says how the commands start that the hook gets.
  const start = /\((\w[\w -]*?)[ :]?\*/.exec(wiring.condition ?? "")?.[1];
  const actions: Action[] = Object.entries(ACTIONS).flatMap(([job, action]) =>
    !canTell(job as Job) ? [] : start && "command" in action ? { command: `${start} myarg` } : action,
  );
  const events = [...actions, ...(shape.role === "prompt" ? [{ prompt: MARKED.prompt }] : [])].map(
    (action): ScenarioEvent => ({ action }),
  );
  const isUsual = events.some(
    (one) => shape.tool === undefined || toolOf(settings, one) === toolOf(settings, {}),
  );
  const all = isUsual ? events : [...events, {}];
  return firstOfEach(all, (one) => toolOf(settings, one)).map((one) => marked(settings, one));
}

/** An ordinary use of one more tool. */
export function seedOfTool(settings: Settings, name: string): ScenarioEvent {
  const known = seedsOf(settings).find((seed) => toolOf(settings, seed) === name);
  const given = withValueAt({}, shapeOf(settings).tool?.name ?? [], name) as JsonObject;
  return known ?? marked(settings, { given });
}

/** With a marker in each field of free text, such as a tool's result. */
function marked(settings: Settings, event: ScenarioEvent): ScenarioEvent {
  const fields = textsIn(eventValueOf(settings, event))
    .filter(
      ({ value, path }) =>
        PROSE.includes(value) || (!event.action && String(value).endsWith(NOTES) && path.length === 2),
    )
    .map(({ path, value }, index) => {
      const marker = `myfield${index}`;
      if (value === WORDS.url) return { path, value: `https://${marker}.example/${marker}` };
      return { path, value: PROSE.includes(value) ? marker : String(value).replace(NOTES, `${marker}.txt`) };
    });
  return { ...event, fields, guessed: true };
}

/** The fields that have one of a few values, such as a session's source. */
export function choicesOf(settings: Settings, event: ScenarioEvent): Input[] {
  const slot = shapeOf(settings).tool?.name.join(".");
  return textsIn(eventValueOf(settings, event))
    .filter(({ value }) => /^[\w:.-]+$/.test(value) && !isMarked(value))
    .filter(({ path }) => !OF_THE_SESSION.test(String(path.at(-1))))
    .filter(({ value }) => !inputsOf(event).some(({ text }) => text === value))
    .map(({ path, value }) => ({
      ...{ name: path.join("."), kind: "word", text: String(value), isChoice: true },
      with: (text) =>
        path.join(".") === slot ? withTool(settings, event, text) : withFields(event, { path, value: text }),
    }));
}

/** Another tool of the caller's has its own input. One of a server's keeps what has been found of that. */
function withTool(settings: Settings, event: ScenarioEvent, name: string): ScenarioEvent {
  const isOfServer = (tool = ""): boolean => settings.caller.catalog?.mcpName.test(tool) === true;
  const seed = seedOfTool(settings, name);
  return isOfServer(name) && isOfServer(toolOf(settings, event)) ? { ...event, given: seed.given } : seed;
}
