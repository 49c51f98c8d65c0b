import { resolve } from "node:path";
import { wordsOf } from "../../hook/scripts.js";
import { explainStartFailure, type StartFailure } from "../../hook/start-failure.js";
import { realVariables, type Setup, searchPathOf } from "../../run/setup.js";
import { leftUnread, type Trial } from "../../run/trial.js";

/** What shells and `env` say of a file that they cannot execute. */
const REFUSAL = /not found|no such file|permission denied|bad interpreter|cannot execute/i;

/** The statuses with which a shell says that it could not run a command. */
export function lacksCommand({ exitStatus }: Trial): boolean {
  return exitStatus === 126 || exitStatus === 127;
}

/** The hook never got as far as its event. */
export function couldNotStart(trial: Trial, setup: Setup): boolean {
  // With no event to read, leaving none of it does not show that the hook ran.
  if (!leftUnread(trial) && trial.bytes > 0) return false;
  if (trial.bytes > 0 && lacksCommand(trial)) return true;
  // A command line may hide the status, as `./hook || true` does.
  const complained = trial.exitStatus !== 0 || REFUSAL.test(trial.stderr.text);
  return complained && trial.unreadBytes === trial.bytes && startFailureOf(setup) !== undefined;
}

export function startFailureOf(setup: Setup): StartFailure | undefined {
  const { target } = setup;
  const words = wordsOf(target, realVariables(setup));
  const isExec = target.launch.kind === "exec";
  const program = isExec ? words[0] : words.find((word) => !/^\w+=|^exec$/.test(word));
  if (program === undefined || !program.includes("/") || (!isExec && program.includes("$"))) return undefined;
  return explainStartFailure(resolve(target.cwd ?? target.base, program), searchPathOf(setup));
}
