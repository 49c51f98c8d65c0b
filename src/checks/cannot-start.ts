import { resolve } from "node:path";
import { wordsOf } from "../hook/scripts.js";
import { explainStartFailure, type StartFailure } from "../hook/start-failure.js";
import { searchPathOf } from "../run/setup.js";
import { type Lab, leftUnread, type Run } from "../run/runner.js";
import { realVariables } from "../run/stage.js";
import { type Check, stderrOf } from "./check.js";

const MEANINGS: Readonly<Record<number, string>> = {
  126: "a command that it needs could not be executed",
  127: "a command that it needs was not found",
};
/** What shells and `env` say of a file that they cannot execute. */
const REFUSAL = /not found|no such file|permission denied|bad interpreter|cannot execute/i;

export const cannotStart: Check = {
  code: "cannot-start",
  drain: true,
  always: true,
  async run({ lab, ladder: [baseline] }) {
    const meaning = MEANINGS[baseline.exitStatus ?? 0];
    const drained = !couldNotStart(lab, baseline);
    if (meaning === undefined && drained) return [];
    const failure = drained ? undefined : explain(lab);
    return [
      {
        code: "cannot-start",
        severity: drained && lab.settings.checks === "drain" ? "warning" : undefined,
        message:
          failure === undefined
            ? `The hook ${drained ? "ran, then " : ""}ended with status ${baseline.exitStatus}: ${meaning}.`
            : `The hook never ran: ${failure.cause}.`,
        fix: failure?.fix,
        stderr: stderrOf(baseline),
      },
    ];
  },
};

/** The hook never got as far as its event, so no further trial can say anything about it. */
export function couldNotStart(lab: Lab, run: Run): boolean {
  // With no event to read, leaving none of it does not show that the hook ran.
  if (!leftUnread(run) && run.bytes > 0) return false;
  if (run.bytes > 0 && (run.exitStatus === 126 || run.exitStatus === 127)) return true;
  // A command line may hide the status, as `./hook || true` does.
  const complained = run.exitStatus !== 0 || REFUSAL.test(run.stderr.text);
  return complained && run.unreadBytes === run.bytes && explain(lab) !== undefined;
}

function explain({ target, settings }: Lab): StartFailure | undefined {
  const words = wordsOf(target, realVariables(target, settings));
  const isExec = target.launch.kind === "exec";
  const program = isExec ? words[0] : words.find((word) => !/^\w+=|^exec$/.test(word));
  if (program === undefined || !program.includes("/") || (!isExec && program.includes("$"))) return undefined;
  return explainStartFailure(resolve(target.cwd ?? target.base, program), searchPathOf(settings));
}
