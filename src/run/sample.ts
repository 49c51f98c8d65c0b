import { callerNamed } from "../callers/index.js";
import { sampleText, WORDS } from "../events/catalog.js";
import type { Place, SampleEvent } from "../events/event.js";
import type { ScenarioEvent, Words } from "../model/scenario.js";
import type { JsonObject } from "../support/json.js";
import { withTexts } from "../support/json.js";
import type { Setup } from "./setup.js";

/** The event of a scenario, as its caller would send it from this place. */
export function sampleOf(
  setup: Pick<Setup, "caller" | "event" | "matcher">,
  { given, action, shapedAs, words }: ScenarioEvent,
  place: Place,
): SampleEvent {
  const caller = shapedAs === undefined ? setup.caller : callerNamed(shapedAs.caller);
  const name = shapedAs?.event ?? setup.event;
  if (action?.event !== undefined)
    return caller.sample({ name, given: action.payload as ScenarioEvent["given"], place });
  // What an agent tries does not depend on the hook that watches it.
  const matcher = action === undefined && shapedAs === undefined ? setup.matcher : undefined;
  const sample = caller.sample({ name, matcher, given, action, place });
  return words === undefined || sample.kind !== "json"
    ? sample
    : { ...sample, value: reworded(sample.value, words) };
}

function reworded(value: JsonObject, { command, prompt, content, file, url }: Words): JsonObject {
  const changes = new Map<unknown, string | undefined>([
    [WORDS.command, command],
    [WORDS.prompt, prompt],
    [WORDS.content, content ?? ((file && sampleText(file)) || undefined)],
    [WORDS.edited, content],
  ]);
  // A patch names its file in its text, from the project's folder.
  const inPatch = (text: string): string => text.replace(/(?<= )notes\.txt$/m, (name) => file ?? name);
  return withTexts(
    value,
    (text) => changes.get(text) ?? inPatch(text).replace(WORDS.url, (usual) => url ?? usual),
  );
}
