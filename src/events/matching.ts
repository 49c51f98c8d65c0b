import { entryOf, type JsonObject, valueAt } from "../support/json.js";
import { type Catalog, type EventShape, NOWHERE, type Place, type Tool } from "./catalog.js";
import { EVERYTHING, type Matchable, type Pattern, selectedBy } from "./matcher.js";

/** A value has no `input`, and nor has a tool of which only the name is known. */
export type KnownSubject = Matchable & Partial<Tool>;

export function patternOf(catalog: Catalog, shape: EventShape, matcher: string | undefined): Pattern {
  return matcher === undefined ? EVERYTHING : (shape.readMatcher ?? catalog.readMatcher)(matcher);
}

/** The tools or the values that the agent is known to hold this event's matchers against. */
export function subjectsOf(catalog: Catalog, shape: EventShape, place: Place = NOWHERE): KnownSubject[] {
  if (shape.tool === undefined) return (shape.matches?.values ?? []).map((name) => ({ name }));
  const tools = Object.entries((shape.tools ?? catalog.tools)(place));
  const named = (catalog.moreTools ?? []).map((name) => ({ name }));
  return [...tools.map(([name, tool]) => ({ name, ...tool })), ...named];
}

export function fitsEvent(
  catalog: Catalog,
  matcher: string | undefined,
  event: string,
  value: JsonObject,
): boolean {
  const shape = entryOf(catalog.events, event) ?? {};
  // With neither a field to match nor a fixed word, the event runs every hook.
  const field = shape.tool?.name ?? (shape.matches && [shape.matches.key]);
  const name = field ? String(valueAt(value, field) ?? "") : shape.matchedAs;
  if (name === undefined) return true;
  const subject = subjectsOf(catalog, shape).find((known) => known.name === name) ?? { name };
  return selectedBy(patternOf(catalog, shape, matcher), [subject]).length > 0;
}
