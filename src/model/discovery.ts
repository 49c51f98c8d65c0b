import type { CallerName } from "./names.generated.js";
import type { Origin, Problem } from "./report.js";

/** Where a config's hooks run. */
export interface Site {
  /** The project that registers them. A user's or a plugin's hook has none. */
  project?: string;
  pluginRoot?: string;
  /** Where relative commands are found, for a config that lies in no project. */
  base?: string;
  /** The working folder, if it is not the project. */
  cwd?: string;
}

/** The keys of a handler that change how it runs, or what its answer does. */
export interface Handling {
  /** The caller does not wait for it. */
  isAsync?: boolean;
  /** A refusal that comes later still wakes the agent. */
  wakes?: boolean;
  /** A crash or a timeout counts as a refusal. */
  failsClosed?: boolean;
  /** The variables that the config sets. */
  env?: Record<string, string>;
  /** Its manager puts aside what is not staged. */
  seesOnlyStaged?: boolean;
  /** Its manager lists the files for it, and leaves deleted ones out. */
  getsFileList?: boolean;
  /** It is run for some of a commit's files, which it gets after git's arguments. */
  picking?: Picking;
}

/** A file must fit each of `files` and none of `exclude`, which are Python's expressions. */
export type FileFilter = Record<
  "files" | "exclude" | "types" | "typesOr" | "excludeTypes",
  readonly string[]
>;

export interface Picking extends FileFilter {
  /** Even where no file fits. */
  runsAlways: boolean;
  /** The file of its ordinary commit, and that file's text. */
  sample: { file: string; added: string };
}

/** One registration in a config file, or one file in git's hooks folder. */
export interface FoundHook extends Site, Handling {
  /** As the config has it. */
  command: string;
  /** The program and its arguments, where the caller uses no shell. */
  argv?: string[];
  /** What the shell gets, where the caller adds to the command. */
  line?: string;
  caller: CallerName;
  event: string;
  matcher?: string;
  /** The file is relative to the current folder when it lies in it. */
  origin: Origin;
  /** The config's own, in seconds. */
  timeout?: number;
  /** For a caller that tells equal commands apart by it. */
  name?: string;
  /** The handler's own condition, for a caller that has those. */
  condition?: string;
  /** Why its caller never loads it, as a clause that names the cause and its line. */
  dropped?: string;
  /** What to do about that, where it is not to correct the config. */
  remedy?: string;
  /** The setting that switches it off, as a clause that names its file. */
  switchedOff?: string;
  /** Why there is nothing to prove: it has no stdin, or is switched off. */
  skipped?: string;
  /** What this clone lacks before its caller runs the hook. It is proven all the same. */
  setUp?: string;
  /** Why it may not be run, although its caller would. */
  refused?: string;
}

export interface Discovery {
  hooks: FoundHook[];
  /** An error means that some hooks may be missing from the list. */
  problems: Problem[];
}
