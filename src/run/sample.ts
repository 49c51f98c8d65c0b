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
  if (sample.kind === "lines" && words?.branch !== undefined) {
    const { branch, bareRef } = words;
    const ref = bareRef?.place === "first" ? /^(.*?)refs\/heads\/\S+/ : /^(.*)refs\/heads\/\S+/;
    const moved = (text: string): string =>
      text
        .replace(/(?<=refs\/heads\/)\S+/g, branch)
        .replace(ref, (whole, start) => (bareRef === undefined ? whole : start + bareRef.name))
        // The branch is there already.
        .replace(/\b0{40}\b/, (zeros) => place.commit ?? zeros);
    return { ...sample, line: (...at) => moved(sample.line(...at)) };
  }
  return words === undefined || sample.kind !== "json"
    ? sample
    : { ...sample, value: reworded(sample.value, words) };
}

function reworded(value: JsonObject, { command, prompt, content, file, url }: Words): JsonObject {
  // An edit brings its text in, and does not find it there.
  const isEdit = JSON.stringify(value).includes(JSON.stringify(WORDS.edited));
  const changes = new Map<unknown, string | undefined>([
    [WORDS.command, command],
    [WORDS.prompt, prompt],
    [WORDS.content, (isEdit ? undefined : content) ?? ((file && sampleText(file)) || undefined)],
    [WORDS.edited, content],
  ]);
  // A patch names its file in its text, from the project's folder.
  const inPatch = (text: string): string =>
    text
      .replace(/(?<= )notes\.txt$/m, (name) => file ?? name)
      .replace(`\n+${WORDS.edited}`, (usual) =>
        content === undefined ? usual : `\n${asAddedLines(content)}`,
      );
  return withTexts(
    value,
    (text) => changes.get(text) ?? inPatch(text).replace(WORDS.url, (usual) => url ?? usual),
  );
}

const asAddedLines = (text: string): string => `${text.replace(/\n$/, "").replace(/^/gm, "+")}\n`;
