import type { Script } from "../../source/script.js";
import type { Caches } from "../caches/caches.js";
import type { Launcher } from "../driver/launch.js";
import type { Setup } from "../trial.js";
import type { Files, Workspace } from "../workspace.js";
import type { VisiblePaths } from "./visible-paths.js";

/** A program that can isolate a hook. */
export interface Backend {
  title: string;
  program: string;
  /** Its sandbox has a loopback that is not the machine's. */
  hasOwnLoopback: boolean;
  /** The command that runs another with the system, these paths, and nothing else. */
  launcher(access?: Access): Launcher;
  enclose(plan: Plan): Enclosure | Promise<Enclosure>;
  /** What the user can do about the program's complaint. */
  cureFor(complaint: string): string | undefined;
}

/** By real paths. */
export interface Access {
  reads: readonly string[];
  writes: readonly string[];
  /** Files among `reads` that cannot be read after all. */
  barred: readonly string[];
}

/** What one hook's sandbox is to show, by real paths. */
export interface Plan {
  setup: Setup;
  sources: readonly Script[];
  home: string;
  visible: VisiblePaths;
  /** The project and the plugin. */
  written: readonly string[];
  /** The texts that take the place of private files, and of version managers' logins. */
  standIns: ReadonlyMap<string, string>;
  caches: Caches | undefined;
  hiddenCaches: readonly string[];
}

export interface Enclosure {
  /**
   * Lays files in what one trial sees at the project's own path. Gives the folder out here that holds
   * them and takes the hook's writes, or nothing where that cannot be done.
   */
  lay(workspace: Workspace, files: Files): string | undefined;
  /** The command that runs one trial's driver inside it. Its /tmp is the workspace's `sharedTmp`, if that has been made. */
  launcher(workspace: Workspace, cwd: string): Launcher;
  /** Only where nothing can be mounted: sets one trial's folders up elsewhere, with these files in the project. */
  relocate?(workspace: Workspace, files: Files): Relocation;
  /** What it forbids that a run with this stderr may have needed, where a sandbox with mounts has a stand-in. A clause. */
  denialIn?(stderr: string): string | undefined;
}

export interface Relocation {
  /** Where the trial has one of the user's folders. */
  folderFor(folder: string): string;
  /** A text with the trial's paths for the user's, and the reverse. */
  inward(text: string): string;
  outward(text: string): string;
  env: Readonly<Record<string, string>>;
}
