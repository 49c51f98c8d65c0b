import type { Json, JsonObject, JsonPath } from "../support/json.js";
import type { Place } from "./event.js";

/** What an agent sends, as data. */
export interface Catalog {
  title: string;
  /** The fields of every event. */
  common(name: string, place: Place): JsonObject;
  /** The first is the default. */
  events: Readonly<Record<string, EventShape>>;
  /** The first is the default. Those whose input grows come first. */
  tools(place: Place): Readonly<Record<string, Tool>>;
  /** Stands in for a tool that is not listed. */
  otherTool: Tool;
}

export interface EventShape {
  fields?: JsonObject | ((place: Place) => JsonObject);
  grows?: JsonPath;
  /** The field that a matcher is held against, and the values that the agent gives it. */
  matches?: { key: string; values: readonly string[] };
  /** Where the event holds a tool's name, its input and its result. */
  tool?: { name: JsonPath; input: JsonPath; result?: JsonPath };
  nestedJson?: JsonPath;
  /** In place of the catalog's. */
  common?: Catalog["common"];
  tools?: Catalog["tools"];
}

export interface Tool {
  input: JsonObject;
  /** From `input` down. */
  inputGrows?: JsonPath;
  result?: Json;
  /** From `result` down. */
  resultGrows?: JsonPath;
  /** Other names by which a matcher selects it. */
  aliases?: readonly string[];
}

export const TOOL_CALL = { name: ["tool_name"], input: ["tool_input"] } as const;

/** The words of every sample: harmless, so that no guard has a reason to refuse them. */
export const WORDS = {
  command: "cat notes.txt",
  content: "First line of the notes\n",
  edited: "First line of the tidy notes\n",
  prompt: "Tidy the notes.",
  reply: "The notes are tidy.",
  error: "The file could not be read.",
  url: "https://example.com/notes",
} as const;

export const TIMESTAMP = "2026-01-01T12:00:00.000Z";

/** Names come from users' files, where `constructor` is a name like any other. */
export function entryOf<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** The fields with which most agents open every event. */
export const sessionFields: Catalog["common"] = (name, { sessionId, transcript, project, cwd }) => ({
  session_id: sessionId,
  transcript_path: transcript,
  cwd: cwd ?? project,
  hook_event_name: name,
});
