import type { CallerName, FindingCode } from "../model/names.js";
import type { JsonObject, JsonPath } from "../support/json.js";

export type { CallerName };

/** Where one trial takes place, as the hook sees it. */
export interface Place {
  project: string;
  home: string;
  /** A small transcript file that exists. */
  transcript: string;
  /** A small text file that exists, for events about a file. */
  file: string;
  /** A UUID. */
  sessionId: string;
  /** For a plugin's or an extension's hook. */
  plugin?: { root: string; data: string };
}

export interface JsonEvent {
  kind: "json";
  /** Without padding, and under 900 bytes where its paths are of a usual length. */
  value: JsonObject;
  /** The string that grows. Padding goes after its text. */
  grows: JsonPath;
  /** A part of `value` that the caller sends as a string of JSON. */
  nestedJson?: JsonPath;
  /** The caller sends nothing in this event that grows, so `grows` names a key that `value` lacks. */
  staysSmall?: boolean;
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
  /** For the report: what had to be assumed, such as the fields of an unknown event. */
  notes?: readonly string[];
};

export interface EventRequest {
  name: string;
  /** The registered matcher, which the event must fit. */
  matcher?: string;
  /** The user's own event, to be completed: an object, or git's lines. Its values win. */
  given?: JsonObject | string;
  place: Place;
}

/** What a hook said, whole. */
export interface Reply {
  exitStatus: number;
  stdout: string;
  stderr: string;
}

export interface Answer {
  /** What the caller goes on to do. `ask` puts the question to the user. */
  decision: "allow" | "deny" | "ask";
  /** Why the caller rejects this reply for this event, as a clause: "its stdout is not JSON". */
  rejection?: string;
  /** The caller carries on as though the hook had not answered, without showing an error. */
  tolerated?: boolean;
}

export interface Caller {
  name: CallerName | "generic";
  /** As its makers write it. */
  title: string;
  /** `unknown` is tried on both kinds. */
  stdin: "pipe" | "socket" | "unknown";
  finalNewline: boolean;
  /** The shell that gets a registered command with `-c`. `account` is the user's login shell. */
  shell: "sh" | "bash" | "account";
  events: readonly string[];
  defaultEvent: string;
  sample(request: EventRequest): SampleEvent;
  /** Why a completed event is not one that this caller could send. */
  checkEvent(name: string, value: JsonObject): Promise<string | undefined>;
  variables(place: Place): Record<string, string>;
  /** The command line that the shell gets, where the caller first fills in variables as text. */
  rewrite?(line: string, variables: Readonly<Record<string, string>>): string;
  /** Files that a scratch project needs, by relative path. A final slash makes a folder. */
  projectFiles?: Readonly<Record<string, string>>;
  readAnswer(event: string, reply: Reply): Promise<Answer>;
  /** Codes that are only warnings under this caller. */
  warnings: readonly FindingCode[];
  /** It waits for good, so a hook that is slow on a large event is slow and not hung. */
  patient?: boolean;
  /** What each fault would do under this caller, in a sentence or two. */
  effects: Readonly<Partial<Record<FindingCode, string>>>;
}
