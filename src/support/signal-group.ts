import { attempt } from "./errors.js";

/** Signals the process group that `leader` leads. Never 0 or 1, which would mean this group or every process. */
export function signalGroup(leader: number | null | undefined, signal: NodeJS.Signals): void {
  if (leader === null || leader === undefined || !(leader > 1)) return;
  // The group may be empty already.
  attempt(() => process.kill(-leader, signal));
}
