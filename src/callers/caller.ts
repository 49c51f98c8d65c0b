import type { Catalog, EventRequest, Place, Role, SampleEvent } from "../events/catalog.js";
import { type Action, fileOfAction, kindOf } from "../model/action.js";
import type { Handling } from "../model/discovery.js";
import type { CallerName, FindingCode } from "../model/names.generated.js";
import type { StdinKind } from "../model/report.js";
import type { Environment } from "../support/host.js";
import type { JsonObject } from "../support/json.js";
import { entryOf } from "../support/json.js";
import type { Configs } from "./configs.js";
import type { History, Offline } from "./session.js";

/** All that hookproof knows of a program that runs hooks. No code outside this folder names one. */
export interface Caller {
  name: CallerName | "generic";
  /** As its makers write it. */
  title: string;
  /** It has been run, and not only read about. */
  isMeasured: boolean;
  /** Absent where the real program cannot be run without a network. */
  offline?: Offline;
  /** For no caller in particular: those that a hook may meet. */
  standsFor?: readonly Caller[];
  /** Absent where hooks are not registered in config files. */
  configs?: Configs;

  // What it sends.
  events: readonly string[];
  defaultEvent: string;
  /** The event on which a guard is asked, if that is not the default. */
  guardEvent?: string;
  /** Its events are lines of text, and not JSON. */
  sendsLines?: boolean;
  catalog?: Catalog;
  sample(request: EventRequest): SampleEvent;
  /** Why an event, completed from the `given` fields, is not one that this caller could send. */
  checkEvent(name: string, value: JsonObject, given?: JsonObject): Promise<string | undefined>;

  /** The record of a short session, in the format of the file that its events name. */
  transcript?(place: Place): string;
  history?: History;

  // How it starts a hook.
  /** `unknown` is tried on both kinds. */
  stdin: StdinKind | "unknown";
  finalNewline: boolean;
  /** The shell that gets a registered command with `-c`. `account` is the user's login shell. */
  shell: "sh" | "bash" | "account";
  /** Without an event: those that every hook gets. */
  variables(place: Place, event?: string): Record<string, string>;
  /** The command line that the shell gets, where the caller first fills in variables as text. */
  rewrite?(line: string, variables: Environment): string;
  /** Where it uses no shell, `${NAME}` in an argument stands for one of its variables. */
  fillsArguments?: boolean;
  /** It passes over a hook whose file has no run bit. */
  needsRunBit?: boolean;
  /** For this event, a hook has no stdin, and works on what is staged in a repository. */
  worksOnStage?(event: string): boolean;
  /** Files that a scratch project needs, by relative path. A final slash makes a folder. */
  projectFiles?: Readonly<Record<string, string>>;
  /** Where a project's hook starts: wherever the agent has gone, where it was started, or always in the project's own. */
  folder: "current" | "start" | "project";

  /** Where in the project it makes a linked worktree and goes to it, while its variables still name the project. */
  worktreeFolder?: string;
  /** One hook may be called for a second such event before it has ended for the first. */
  overlaps?(event: string): boolean;
  /** At this event, the transcript that it names may not be there yet. */
  mayLackTranscript?(event: string): boolean;
  /** Codes that are only warnings under this caller. */
  warnings: readonly FindingCode[];

  // How it picks the hooks that it runs.
  roleOf(event: string): Role | undefined;
  /** The events that an action fires before it goes ahead, in their order. None where the caller has no such action. */
  eventsFor(action: Action): readonly string[];
  /** Whether a hook with this matcher runs for this event. */
  matches(matcher: string | undefined, event: string, value: JsonObject): boolean;
  /** The same for a handler's condition, if the caller has those. */
  meets?(condition: string, event: string, value: JsonObject, project: string): boolean;
  deadCondition?(condition: string, event: string, matcher?: string): DeadName | undefined;

  // What it makes of its hooks.
  readAnswer: AnswerReader;
  /** What comes of the answers of one event's hooks, in the config's order. Where a race decides, the weakest outcome. */
  combine(event: string, answers: readonly Answer[]): Answer;
  /** It runs the event's hooks in turn, and none after this answer. */
  stopsAfter?(event: string, answer: Answer): boolean;
  /** Of hooks with one command and name on one event, the only one that it runs. */
  mergesEqual?: "first" | "last";
  /** The seconds after which it ends a hook. Null: it waits for good. Undefined: not known. */
  limitOf(event: string, registered?: number): number | null | undefined;
  /** How much of one hook's context reaches the model whole. */
  contextLimitOf?(event: string): { most: number; unit: "characters" | "bytes" } | undefined;
  /** How a hook says each of these on this event, in a few words or a line of JSON. Absent where it cannot. */
  spellingsOf(event: string): Partial<Record<"deny" | "ask" | "context" | "input", string>>;
  /** Whether plain words on this stream, at exit 0, reach the model or the user. True where that is not known. */
  shows(event: string, stream: "stdout" | "stderr"): boolean;
  /** How long it waits for the output of a hook that has exited, unless that is until it closes. */
  outputWaitSeconds?: number;
  /** The versions that drop the decision of a hook that leaves its event unread. */
  dropsUnreadIn?: string;
  /** The versions that write the whole event before they read any output. */
  writesFirstIn?: string;
}

/** What a hook said, whole. */
export interface Reply {
  /** Null where it ran out of time. */
  exitStatus: number | null;
  stdout: string;
  stderr: string;
}

export interface Answer {
  /** What the caller goes on to do. `ask` puts the question to the user. On a stop event, `deny` makes the agent go on. */
  decision: "allow" | "deny" | "ask";
  /** The hook allows in so many words, and the caller then skips its permission prompt. */
  approves?: boolean;
  /** What the model is told of a refusal, or for a prompt the user. Absent where it is told nothing of the hook's own. */
  reason?: string;
  /** What is added to the model's context, before any limit cuts it. */
  context?: string;
  /** The tool's input, where the hook replaces it. */
  input?: JsonObject;
  /** Why the caller rejects this reply for this event, as a clause: "its stdout is not JSON". */
  rejection?: string;
  /** The caller carries on as though the hook had not answered, without showing an error. */
  tolerated?: boolean;
  /** No other hook's answer changes the decision. */
  isFinal?: boolean;
  /** It takes back the refusal of an earlier hook. */
  withdraws?: boolean;
}

export type AnswerReader = (event: string, reply: Reply, handling?: Handling) => Promise<Answer>;

/** A name in a config for which the caller never runs a hook. */
export interface DeadName {
  /** A clause: `Claude Code has no tool that the matcher "bash" fits`. */
  text: string;
  /** False where a newer version of the caller might have it. */
  isCertain: boolean;
  /** The matcher does fit something, but one of its alternatives is a mistake. */
  isPartial?: boolean;
  /** What to write in its place. */
  suggestion?: string;
}

/** The events that tell of an action once it has been done. */
export function eventsAfter(catalog: Catalog | undefined, action: Action): string[] {
  const kind = kindOf(action);
  if (kind !== "command" && kind !== "tool" && fileOfAction(action) === undefined) return [];
  return Object.entries(catalog?.events ?? {}).flatMap(([name, { role, tool, tells, followsSuccess }]) =>
    role === "result" && (tool?.result ?? followsSuccess ?? entryOf(tells ?? {}, kind)) ? name : [],
  );
}

/** The action waits for the hooks of such an event, and a refusal stops it. */
export function isGate(role: Role | undefined): boolean {
  return role === "tool" || role === "permission" || role === "prompt";
}
