import type { Role } from "../events/catalog.js";
import { type Catalog, NOWHERE } from "../events/catalog.js";
import { fitsEvent } from "../events/matching.js";
import { sampleFrom } from "../events/sample.js";
import { kindOf } from "../model/action.js";
import type { Json, JsonObject } from "../support/json.js";
import { entryOf, isJsonObject, mapValues, tryParseJson, valueAt } from "../support/json.js";
import { ANY, object, type Schema } from "../support/schema.js";
import { nearestName } from "../support/text.js";
import { mismatchOf } from "../support/violation.js";
import { strictestOf } from "./answers.js";
import type { Caller } from "./caller.js";
import type { Dialect } from "./configs.js";
import { type Spellings, spelt } from "./spellings.js";

type AgentFacts = Partial<Caller> &
  Required<Pick<Caller, "name" | "catalog" | "configs" | "readAnswer">> & {
    spellings(event: string): Spellings;
  };

/** What can be assumed of a caller that was never measured. */
export const ASSUMED = {
  isMeasured: false,
  stdin: "unknown",
  finalNewline: false,
  shell: "sh",
  folder: "project",
  combine: (_, answers) => strictestOf(answers, "all"),
  limitOf: (_, registered) => registered,
  shows: () => true,
} satisfies Partial<Caller>;

/** What is left out follows from the catalog, or is assumed. */
export function defineAgent({ spellings, ...facts }: AgentFacts): Caller {
  const { catalog } = facts;
  const events = Object.keys(catalog.events);
  const firstOf = (role: Role) => events.filter((name) => catalog.events[name]?.role === role).slice(0, 1);
  const [tool, prompt] = [firstOf("tool"), firstOf("prompt")];
  const { fires = { command: tool, read: tool, write: tool, prompt } } = catalog;
  // Any tool's use fires those of a command's events that name a tool, and are not about permission.
  const ofTools = fires.command?.filter(
    (name) => catalog.events[name]?.tool && catalog.events[name].role === "tool",
  );
  const byKind = { ...fires, edit: fires.write, tool: ofTools };
  return {
    ...ASSUMED,
    title: catalog.title,
    isMeasured: facts.offline !== undefined,
    events,
    defaultEvent: events[0] ?? "",
    sample: (request) => sampleFrom(catalog, request),
    checkEvent: async (name, value, given = {}) =>
      foreignField(catalog, name, given, value) ?? mismatchOf(eventSchema(catalog, name), value),
    roleOf: (event) => entryOf(catalog.events, event)?.role,
    eventsFor: (action) => entryOf(byKind, kindOf(action)) ?? events.filter((name) => name === action.event),
    matches: (matcher, event, value) => fitsEvent(catalog, matcher, event, value),
    variables: () => ({}),
    spellingsOf: (event) => mapValues(spellings(event), (one) => one && spelt(one)),
    warnings: ["blocked-writer"],
    ...facts,
  };
}

/** Above every real process id, so that a hook that signals its agent reaches no one. */
export const NO_PROCESS = "4194304";

/** Each row has the names that different agents give one field of an event. */
const FIELDS = [
  ["tool_input", "toolArgs", "toolInput", "toolCall", "command", "file_path"],
  ["tool_name", "toolName", "toolCall"],
  ["tool_response", "toolResult", "tool_result", "tool_output"],
  ["session_id", "sessionId", "conversation_id", "conversationId"],
];
/** The same within a tool's input. */
export const INPUT_FIELDS = [
  ["command", "CommandLine"],
  ["file_path", "path", "TargetFile", "AbsolutePath"],
  ["content", "file_text", "CodeContent"],
  ["new_string", "new_str", "ReplacementContent"],
  ["old_string", "old_str", "TargetContent"],
];

/** Why the user's fields are in another agent's shape. Merged with ours, they would show a hook what it never gets. */
export function foreignField(
  catalog: Catalog,
  name: string,
  given: JsonObject,
  value: JsonObject = given,
): string | undefined {
  const shape = entryOf(catalog.events, name);
  const sample = sampleFrom(catalog, { name, place: NOWHERE });
  if (shape === undefined) return undefined;
  const say = ([theirs, ours]: [string, string], within = ""): string =>
    `it has "${within}${theirs}", where ${catalog.title} sends "${within}${ours}"`;
  const outer = misnamed(FIELDS, given, sample.value);
  if (outer !== undefined) return say(outer);
  if (shape.tool === undefined || catalog.guessesInputs) return undefined;

  const tools = (shape.tools ?? catalog.tools)(NOWHERE);
  const tool = entryOf(tools, String(valueAt(value, shape.tool.name)));
  if (tool?.does === undefined) return undefined;
  const written = valueAt(given, shape.tool.input);
  const input = typeof written === "string" ? tryParseJson(written) : written;
  // Where the user names no tool, the input may be that of any.
  const isNamed = valueAt(given, shape.tool.name) !== undefined;
  const ofAny: JsonObject = Object.assign({}, ...Object.values(tools).map((each) => each.input));
  const inner =
    misnamed(INPUT_FIELDS, input, tool.input) ?? (isNamed ? undefined : misnamed(INPUT_FIELDS, input, ofAny));
  return inner && say(inner, `${shape.tool.input.join(".")}.`);
}

/** A key that is given in place of its twin. Beside that twin it may be one that we do not know of. */
function misnamed(
  rows: readonly string[][],
  given: Json | undefined,
  own: JsonObject,
): [theirs: string, ours: string] | undefined {
  if (!isJsonObject(given)) return undefined;
  // Among short names, one is often a typo away from another.
  const lacking = Object.keys(own).filter((key) => key.length > 5 && !Object.hasOwn(given, key));
  for (const key of Object.keys(given).filter((name) => !Object.hasOwn(own, name))) {
    const meant = nearestName(key, lacking);
    if (meant !== undefined) return [key, meant];
  }
  for (const row of rows) {
    const ours = row.filter((key) => Object.hasOwn(own, key));
    const theirs = row.find((key) => Object.hasOwn(given, key));
    if (theirs && ours[0] && !ours.some((key) => Object.hasOwn(given, key))) return [theirs, ours[0]];
  }
  return undefined;
}

/** An event's own fields have the types of the sample's. What a tool takes and gives is its own affair. */
function eventSchema(catalog: Catalog, name: string): Schema {
  const fields = sampleFrom(catalog, { name, place: NOWHERE }).value;
  const { tool, nestedJson } = entryOf(catalog.events, name) ?? {};
  const free = [tool?.result?.[0], nestedJson?.[0], tool?.input.length === 1 ? tool.input[0] : undefined];
  const schemaOf = (sample: Json, key: string): Schema => {
    if (key === "hook_event_name") return { enum: [sample] };
    if (sample === null || free.includes(key)) return ANY;
    // Agents send null for what they do not have, such as a transcript.
    return { type: Array.isArray(sample) ? "array" : typeof sample, nullable: true };
  };
  return object(mapValues(fields, schemaOf), Object.keys(fields));
}

/** What most agents have. */
export const PLAIN_DIALECT: Dialect = { commandKeys: ["command"], timeoutKeys: ["timeout"] };
