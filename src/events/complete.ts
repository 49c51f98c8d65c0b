import { isJsonObject, type Json, type JsonObject, type JsonPath, valueAt } from "../support/json.js";

/** Keys that hold free text, which a comment at its end does not change. A path or a name would. */
const TEXT_KEYS = [
  "command",
  "content",
  "new_string",
  "prompt",
  "stdout",
  "output",
  "text",
  "body",
  "message",
];
const SEARCH_DEPTH = 4;

/** `given`, with what it lacks taken from `defaults`. */
export function completed(defaults: JsonObject, given: JsonObject): JsonObject {
  const entries = Object.entries(given).map(([key, value]): [string, Json] => {
    const fallback = valueAt(defaults, [key]);
    return [key, isJsonObject(fallback) && isJsonObject(value) ? completed(fallback, value) : value];
  });
  return { ...defaults, ...Object.fromEntries(entries) };
}

/** The string at `path`, or the one that stands in place of an object on the way there. */
export function stringAlong(root: Json, path: JsonPath): JsonPath | undefined {
  return path
    .map((_, depth) => path.slice(0, depth + 1))
    .find((part) => typeof valueAt(root, part) === "string");
}

/** The free text at or under `path`, for an event or a tool whose fields are not known. */
export function freeTextUnder(root: Json, path: JsonPath): JsonPath | undefined {
  if (typeof valueAt(root, path) === "string") return path;
  let level = [path];
  const strings: JsonPath[] = [];
  for (let depth = 0; depth < SEARCH_DEPTH; depth++) {
    level = level.flatMap((parent) => childrenOf(valueAt(root, parent)).map((key) => [...parent, key]));
    strings.push(...level.filter((child) => typeof valueAt(root, child) === "string"));
  }
  return TEXT_KEYS.map((key) => strings.find((child) => child.at(-1) === key)).find(Boolean);
}

/** A key of the root that holds nothing yet. */
export function spareKey(root: JsonObject): JsonPath {
  let key = "padding";
  while (Object.hasOwn(root, key)) key += "_";
  return [key];
}

function childrenOf(value: Json | undefined): (string | number)[] {
  if (Array.isArray(value)) return value.length > 0 ? [value.length - 1] : [];
  return isJsonObject(value) ? Object.keys(value) : [];
}
