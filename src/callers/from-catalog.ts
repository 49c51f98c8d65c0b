import { type Catalog, entryOf } from "../events/catalog.js";
import { sampleFrom } from "../events/sample.js";
import { ANY, object, type Schema, violationOf } from "../support/mismatch.js";
import { isJsonObject, type Json, type JsonObject, valueAt } from "../support/json.js";
import type { Caller, Place } from "./caller.js";

const NOWHERE: Place = { project: "", home: "", transcript: "", file: "", sessionId: "" };

/** The part of a profile that follows from its catalog. */
export function eventsOf(catalog: Catalog): Pick<Caller, "title" | "events" | "sample" | "checkEvent"> {
  return {
    title: catalog.title,
    events: Object.keys(catalog.events),
    sample: (request) => sampleFrom(catalog, request),
    checkEvent: (name, value) => violationOf(eventSchema(catalog, name), value),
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
