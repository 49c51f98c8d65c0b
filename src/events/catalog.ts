import type { Action } from "../model/action.js";
import type { PushKind } from "../model/scenario.js";
import type { Json, JsonObject, JsonPath } from "../support/json.js";
import type { MatcherRule } from "./matcher.js";

/** Where one trial takes place, as the hook sees it. */
export interface Place {
  project: string;
  /** The folder that the agent has gone to, if it is not the project. */
  cwd?: string;
  home: string;
  /** A small transcript file that exists. */
  transcript: string;
  /** A small text file that exists, for events about a file. */
  file: string;
  /** A UUID. */
  sessionId: string;
  /** The id of a commit that the project's repository has, where that is known. */
  commit?: string;
  /** The commit that the remote has. */
  pushed?: string;
  /** Where git keeps the state of a linked worktree. */
  gitFolder?: string;
  /** For a plugin's or an extension's hook. */
  plugin?: { root: string; data: string };
}

/** The syntax of a text that padding must stay inside, such as a patch. */
export interface Frame {
  linePrefix: string;
  ending: string;
}

export interface JsonEvent {
  kind: "json";
  /** Without padding, and under 900 bytes where its paths are of a usual length. */
  value: JsonObject;
  /** The string that grows. Padding goes after its text. */
  grows: JsonPath;
  frame?: Frame;
  /** A part of `value` that the caller sends as a string of JSON. */
  nestedJson?: JsonPath;
  /** The caller sends nothing in this event that grows, so `grows` names a key that `value` lacks. */
  staysSmall?: boolean;
  /** Its tool is not known, and nor are the fields of that tool's input. */
  hasUnknownTool?: boolean;
}

/** git's lists. */
export interface LinesEvent {
  kind: "lines";
  /** The user's own lines, which come first. */
  text?: string;
  /** A line with its newline. All are equally long, plus `stretch` bytes where a name allows it. */
  line(index: number, stretch: number): string;
}

export type SampleEvent = (JsonEvent | LinesEvent | { kind: "none" }) & {
  /** Arguments that the caller gives the hook. */
  args?: readonly string[];
  /** Files that the event names, by their absolute paths, which lie beside the transcript. */
  files?: Readonly<Record<string, string>>;
  /** For the report: what had to be assumed, such as the fields of an unknown event. */
  notes?: readonly string[];
};

export interface EventRequest {
  name: string;
  /** The registered matcher, which the event must fit. */
  matcher?: string;
  /** The user's own event, to be completed: an object, or git's lines. Its values win. */
  given?: JsonObject | string;
  /** In place of `given`: what the agent tries. */
  action?: Action;
  pushKind?: PushKind;
  place: Place;
}

/** For an event that is made only to see its shape. */
export const NOWHERE: Place = { project: "", home: "", transcript: "", file: "", sessionId: "" };

/** What an event is for, whatever a caller names it. */
export type Role = "tool" | "permission" | "prompt" | "result" | "stop" | "start" | "end";

/** What a tool is for, whatever a caller names it. */
export type Job = "command" | "read" | "write" | "edit" | "grep" | "glob" | "fetch" | "search" | "delegate";

/** An action, in the forms in which agents send it. */
export interface PlacedAction {
  command: string;
  /** Absolute. */
  file: string;
  /** The path, for an agent that passes on what its model wrote. */
  asWritten: string;
  /** From the agent's folder, if it lies in the project. */
  short: string;
  content: string;
  /** For an edit, the text that `content` replaces. */
  old?: string;
}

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
  /** Tools of which only the name is known. */
  moreTools?: readonly string[];
  /** The names of the tools that users add with MCP servers. */
  mcpName: RegExp;
  /** Fields that it sends only now and then, and that no sample has. */
  optionalFields?: readonly string[];
  /** The keys of its tools' inputs are not documented. */
  guessesInputs?: boolean;
  readMatcher: MatcherRule;
  /** The events that an action is sure to fire before it goes ahead, in their order. The default is the first of its role. */
  fires?: Readonly<Partial<Record<"command" | "read" | "write" | "prompt", readonly string[]>>>;
  /** Its name for a tool of an MCP server, where that is not mcp__SERVER__TOOL. */
  mcpTool?(server: string, tool: string): string;
}

export interface EventShape {
  /** The first event with a role is the one that other agents' names for that role stand for. */
  role?: Role;
  /** What most agents call it, where no role says so. */
  usualName?: string;
  fields?: JsonObject | ((place: Place) => JsonObject);
  /** The string that grows, where that is not the last free text of its fields. Null: none does. */
  grows?: JsonPath | null;
  /** The field that a matcher is held against, and the values that the agent gives it. */
  matches?: { key: string; values: readonly string[] };
  /** The one word that its matchers are held against, where that is no field. */
  matchedAs?: string;
  /** Users choose the names or texts that its matchers are held against, so none is unknown. */
  isOpen?: boolean;
  /** Its fields for an action, where it names no tool. */
  tells?: Partial<Record<Job, (action: PlacedAction) => JsonObject>>;
  /** Where the event holds a tool's name, its input and its result. */
  tool?: { name: JsonPath; input: JsonPath; result?: JsonPath };
  /** It follows each use of a tool that succeeds, though it does not hold that tool's own result. */
  followsSuccess?: boolean;
  nestedJson?: JsonPath;
  /** An object that earlier versions sent as a string of JSON, as saved events still have it. */
  onceNested?: JsonPath;
  /** In place of the catalog's. */
  common?: Catalog["common"];
  tools?: Catalog["tools"];
  readMatcher?: MatcherRule;
}

export interface Tool {
  input: JsonObject;
  /** From `input` down, as an event's `grows`. */
  inputGrows?: JsonPath | null;
  /** Its first free text grows. The default is that of the catalog's `otherTool`. */
  result?: Json;
  /** Other names by which a matcher selects it. */
  aliases?: readonly string[];
  /** The name that a regex sees, if not its own. */
  matchedAs?: string;
  /** Names that people take for its own, and that do not select it. */
  mistakenAs?: readonly string[];
  does?: readonly Job[];
  /** Its input for an action that it does. */
  inputFor?(action: PlacedAction): JsonObject;
  frame?: Frame;
  /** Only earlier versions have it. */
  isRetired?: boolean;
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

export const NOTES = "notes.txt";
export const HARMLESS_FILE = `src/${NOTES}`;
export const BRANCHES = { main: "main", topic: "feature/tidy-notes" } as const;

export const TIMESTAMP = "2026-01-01T12:00:00.000Z";

export const snakeCase = (name: string): string => name.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();

export const nameList = (text: string): string[] => text.trim().split(/\s+/);

export const sessionOf = ({ sessionId, transcript, project, cwd = project }: Place): JsonObject => ({
  session_id: sessionId,
  transcript_path: transcript,
  cwd,
});

/** The fields with which most agents open every event. */
export const sessionFields: Catalog["common"] = (name, place) => ({
  ...sessionOf(place),
  hook_event_name: name,
});

/** A tool that does these jobs. Its sample is a harmless action on `file`. */
export function toolFor(does: Job[], file: string, inputFor: (action: PlacedAction) => JsonObject): Tool {
  const content = does.includes("write") ? WORDS.content : WORDS.edited;
  const input = inputFor({ command: WORDS.command, file, asWritten: file, short: file, content });
  return { does, inputFor, input };
}

export const SHELL_TOOL: Tool = toolFor(["command"], "", ({ command }) => ({ command }));
/** One of an MCP server's. */
export const NOTE_TOOL: Tool = { input: { content: WORDS.content } };

export const sampleFields = ({ fields = {} }: EventShape, place: Place): JsonObject =>
  typeof fields === "function" ? fields(place) : fields;

/** A field that matchers are held against, with its values. */
export const oneOf = (key: string, values: string): EventShape["matches"] => ({
  key,
  values: nameList(values),
});
