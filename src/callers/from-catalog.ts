import { type Catalog, entryOf } from "../events/catalog.js";
import { NOWHERE } from "../events/event.js";
import { fitsEvent } from "../events/matching.js";
import { sampleFrom } from "../events/sample.js";
import { kindOf } from "../model/action.js";
import { isJsonObject, type Json, type JsonObject, valueAt } from "../support/json.js";
import { mismatchOf } from "../support/mismatch.js";
import { ANY, object, type Schema } from "../support/schema.js";
import type { Caller } from "./caller.js";
import { foreignField } from "./foreign-fields.js";

type Usual =
  | "title"
  | "catalog"
  | "events"
  | "defaultEvent"
  | "sample"
  | "checkEvent"
  | "finalNewline"
  | "warnings"
  | "roleOf"
  | "eventsFor"
  | "matches";

/** The part of a description that follows from its catalog, or that most agents share. */
export function agentWith(catalog: Catalog): Pick<Caller, Usual> {
  const events = Object.keys(catalog.events);
  return {
    ...{ title: catalog.title, catalog, events, defaultEvent: events[0] ?? "" },
    sample: (request) => sampleFrom(catalog, request),
    checkEvent: async (name, value, given = {}) =>
      foreignField(catalog, name, given, value) ?? mismatchOf(eventSchema(catalog, name), value),
    roleOf: (event) => entryOf(catalog.events, event)?.role,
    eventsFor: (action) =>
      entryOf(catalog.fires, kindOf(action)) ?? events.filter((name) => name === action.event),
    matches: (matcher, event, value) => fitsEvent(catalog, matcher, event, value),
    finalNewline: false,
    warnings: ["blocked-writer"],
  };
}

/** An event's own fields have the types of the sample's. What a tool takes and gives is its own affair. */
function eventSchema(catalog: Catalog, name: string): Schema {
  const sample = sampleFrom(catalog, { name, place: NOWHERE });
  const fields: JsonObject = sample.kind === "json" ? sample.value : {};
  const { tool, nestedJson } = entryOf(catalog.events, name) ?? {};
  const free = [tool?.result?.[0], nestedJson?.[0], tool?.input.length === 1 ? tool.input[0] : undefined];
  const schemaOf = (key: string): Schema => {
    if (key === "hook_event_name") return { enum: [valueAt(fields, [key]) ?? name] };
    return free.includes(key) ? ANY : typeLike(fields[key] ?? null);
  };
  const keys = Object.keys(fields);
  return object(Object.fromEntries(keys.map((key) => [key, schemaOf(key)])), keys);
}

/** Agents send null for what they do not have, such as a transcript. */
function typeLike(sample: Json): Schema {
  if (sample === null) return ANY;
  if (Array.isArray(sample)) return { type: "array", nullable: true };
  return { type: isJsonObject(sample) ? "object" : typeof sample, nullable: true };
}
