import type { Environment } from "../support/host.js";
import type { Json, JsonObject, JsonPath } from "../support/json.js";
import type { Action } from "./action.js";
import type { CallerName } from "./names.generated.js";
import type { Pacing, StdinKind } from "./report.js";
import type { Comparison } from "./trace.js";
import type { Expectation } from "./values.js";

/** One run of a hook, as data. A check varies one, and looks at what changes. */
export interface Scenario {
  event: ScenarioEvent;
  delivery: Delivery;
  world: World;
  /** The hook's source suggested it. */
  guessed?: true;
}

export interface ScenarioEvent {
  /** The user's own fields, or git's lines, which the caller's sample completes. */
  given?: JsonObject | string;
  /** In place of `given`: what the agent tries. */
  action?: Action;
  /** To lay in the project, with their text. A sandbox also takes paths under ~/ and /tmp/. */
  files?: Readonly<Record<string, string>>;
  /** Set in the event once it is complete. */
  fields?: readonly Field[];
  /** In place of the project's own. */
  repository?: Repository;
  pushKind?: PushKind;
  standIns?: readonly StandIn[];
  /** The file's text is valid in no language, or its name has a space and is not ASCII. */
  garbled?: "text" | "name";
  /** Guessed variables that switch the hook on. */
  env?: Environment;
  /** The model's last words in the transcript, and a layout that its agent does not use. */
  transcript?: { reply: string; layout?: "flat" | "text" };
  /** The comparison that it was made to meet, and the name of the text that meets it. */
  rule?: Comparison & { input: string };
  /** A hook that asks git gets a scratch repository, so that the state of the project's has no say. */
  isApart?: boolean;
  /** Files of the project in which a trial looks for a change. */
  watched?: readonly string[];
  /** The probe made it up, to see what the hook reacts to. */
  guessed?: true;
  /** It is a case's action that this hook has held back. */
  decided?: true;
  /** The name of the case that it comes from. */
  label?: string;
  /** It is sent as another caller would send it. */
  shapedAs?: { caller: CallerName; event: string };
  expect?: Expectation;
}

export interface Field {
  path: JsonPath;
  value: Json;
}

/** A git repository of the probe's own. git never opens the user's, whose config could name programs to run. */
export interface Repository {
  branch: string;
  /** A file with a staged change, and the text which that adds. */
  file?: string;
  added?: string;
  /** New files that are staged, with their text. */
  staged?: Readonly<Record<string, string>>;
  /** The change is committed with this message, and not pushed yet. */
  message?: string;
  /** What is staged is this, to a file that has been there. */
  change?: "modified" | "renamed" | "deleted";
  /** The working copy no longer has the added text. */
  isEditedSince?: boolean;
  /** With `nested`, the agent is in a linked worktree inside the project, on a harmless branch. */
  state?: "worktree" | "nested" | "unborn" | "detached";
  /** A file of git's own that is there, such as MERGE_HEAD. */
  mark?: string;
}

/** How a push differs from one that moves a single branch. */
export type PushKind = "new" | "deleted" | "forced" | "tag" | "first" | "last";

/** Plays a program: it notes that it was run, prints `output`, and does nothing. */
export interface StandIn {
  program: string;
  /** With another first argument, the real program runs. */
  argument?: string;
  fails: boolean;
  output: string;
}

export interface Delivery {
  /** The event is padded to this size, unless it is larger already. */
  bytes: number;
  stdin: StdinKind;
  pacing: Pacing;
  /** How long the writer, or the reader of the output, waits. */
  waitMs?: number;
  /** How long the writer waits between pieces. */
  gapMs?: number;
  /** Closes the read end when the hook exits, as a caller does, instead of counting what is left. */
  closeReadEnd?: boolean;
  /** Waits the whole time for the output to close, even if the hook is known to hold it. */
  awaitsOutput?: boolean;
  /** The event never comes, and the hook is ended after `waitMs`. A trace then shows what it does before it reads. */
  isWithheld?: boolean;
}

/** The calls that the hook has had before, in the same folders. */
export interface EarlierCalls {
  calls: number;
  /** In place of the trial's own. */
  event?: ScenarioEvent;
  secondsAgo?: number;
  isOtherSession?: boolean;
}

/** A second call. It is made after the first, or while a tracer holds that one at `pause`. */
export interface Beside {
  event: ScenarioEvent;
  pause?: { line: number; word: string; mostSeconds: number };
}

export interface World {
  /** Beyond those of every trial. */
  env?: Environment;
  /** Reaches the project and the plugin through a link whose name has a space, or has none. */
  paths?: "spaced" | "plain";
  /** The subfolder of the project that the agent has gone to. */
  folder?: string;
  /** The hook has already run once in the same folders. */
  secondRun?: boolean;
  past?: EarlierCalls;
  beside?: Beside;
  /** The transcript is that of a long session, or is not there yet. */
  transcript?: "long" | "unwritten";
  /** A part of its command line, in place of the whole. */
  line?: string;
  /** A program that is taken off its PATH, and those of its neighbours that stay there, if not all. */
  without?: { program: string; others?: readonly string[] };
  /** Programs whose every call goes through this shell code, in which "$real" is the program itself. */
  wrapped?: readonly { program: string; code: string }[];
  /** The event names its file from the project's folder, or a pushed ref without refs/heads/. */
  isShortened?: boolean;
  /** It is safe only in a sandbox, whether or not the other trials are in one. */
  sandboxed?: boolean;
}

/** One page: what any pipe holds without a reader. */
export const FITS_ANY_PIPE = 4096;
/** What a pipe holds by default on Linux. */
export const USUAL_PIPE_BYTES = 65_536;

export function unpadded(event: ScenarioEvent, stdin: StdinKind): Scenario {
  return { event, delivery: { bytes: 0, stdin, pacing: "ready" }, world: {} };
}

/** Plainly delivered, at this size. A small event waits whole for the hook, so nothing in it can race. */
export function sized(scenario: Scenario, bytes: number, stdin = scenario.delivery.stdin): Scenario {
  return { ...scenario, delivery: { bytes, stdin, pacing: bytes <= FITS_ANY_PIPE ? "ready" : "steady" } };
}

/** The same for two scenarios of one event that are run in the same way. */
export const variationOf = (scenario: Scenario): string => JSON.stringify({ ...scenario, event: undefined });

export function delivered(scenario: Scenario, change: Partial<Delivery>): Scenario {
  return { ...scenario, delivery: { ...scenario.delivery, ...change } };
}

export function inWorld(scenario: Scenario, change: World): Scenario {
  return { ...scenario, world: { ...scenario.world, ...change } };
}

/** Nothing but its delivery differs from the user's own event. */
export function inPlainWorld({ world }: Scenario): boolean {
  return !Object.values(world).some(Boolean);
}

export function isDelayed({ delivery: { pacing } }: Scenario): boolean {
  return pacing === "late" || pacing === "pieces";
}

/** The hook was seen to react to it, and nobody said that it must. */
export function isTrigger({ guessed, decided }: ScenarioEvent): boolean {
  return guessed === true || decided === true;
}

/** More than the event is made up, so the hook may rightly choke on it. */
export function hasMadeUpWorld(event: ScenarioEvent): boolean {
  const { guessed, files, standIns, env } = event;
  return guessed === true && ((files ?? standIns ?? env) !== undefined || isOddAction(event));
}

/** It holds a syntax error, or is another kind of push or of staged change than the usual one. */
export const isOddAction = ({ garbled, pushKind, repository }: ScenarioEvent): boolean =>
  Boolean(garbled ?? pushKind ?? repository?.change);
