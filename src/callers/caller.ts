import type { Catalog } from "../events/catalog.js";
import type { EventRequest, Place, SampleEvent } from "../events/event.js";
import type { CallerName, FindingCode } from "../model/names.generated.js";
import type { StdinKind } from "../model/report.js";
import type { Environment } from "../model/values.js";
import type { JsonObject } from "../support/json.js";
import type { Conduct } from "./conduct.js";
import type { Configs } from "./configs.js";
import type { Offline } from "./offline.js";
import type { Selection } from "./selection.js";

/** All that hookproof knows of a program that runs hooks. No code outside this folder names one. */
export interface Caller extends Selection, Conduct {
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

  /** Codes that are only warnings under this caller. */
  warnings: readonly FindingCode[];
}
