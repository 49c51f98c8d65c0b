import { plainPlan } from "../run/pacing.js";
import type { Lab, Plan, Run } from "../run/runner.js";
import { counted } from "../support/numbers.js";
import { couldNotStart } from "./cannot-start.js";
import { type Check, stderrOf } from "./check.js";
import { answerOf } from "./shared/difference.js";
import { findThreshold, isSlow, thresholdText } from "../prove/narrow.js";

export const wrongDecision: Check = {
  code: "wrong-decision",
  async run({ lab, ladder, socketRuns, fails }) {
    const { expect } = lab.settings;
    if (expect === undefined) return [];
    const isWrong = async (run: Run): Promise<boolean> =>
      obstacleIn(lab, run) === undefined && (await answerOf(lab, run)).decision !== expect;
    const unpadded = await lab.run(plainPlan(0));

    const onSocket = await socketRuns();
    const delayed = fails("late-input")
      ? []
      : lab.runs.filter(
          ({ plan, handedOverLate }) => !handedOverLate && ["late", "pieces"].includes(plan.pacing),
        );
    const beyondCaps = lab.runs.filter(({ plan }) => plan.guessed && isPlain(plan));

    for (const runs of [[unpadded, ...ladder, ...beyondCaps], onSocket, ...delayed.map((run) => [run])]) {
      for (const [index, run] of runs.entries()) {
        // One wrong decision stands, whether or not it comes again.
        if (!(await isWrong(run))) continue;
        const passed = runs[index - 1];
        const threshold =
          passed === undefined || isSlow(run) ? undefined : await findThreshold(lab, [passed, run], isWrong);
        const { decision, rejection } = await answerOf(lab, run);
        const where =
          run.plan.stdin === "socket" ? " on a socket" : delayed.includes(run) ? " that come late" : "";
        return [
          {
            code: "wrong-decision",
            message:
              `The hook must ${expect} this event, but at ${counted(run.bytes, "byte")}${where} the outcome is ` +
              `${decision} (exit ${run.exitStatus}${rejection === undefined ? "" : `; ${rejection}`}).` +
              thresholdText(threshold),
            fromBytes: threshold?.bytes,
            stderr: stderrOf(run),
          },
        ];
      }
    }
    return [];
  },
};

/** Why the expected decision was not seen at every size, where no run gave a wrong one. */
export function whyUndecided(lab: Lab): string | undefined {
  const { expect } = lab.settings;
  // A size that the source suggests may simply be more than the hook has time for.
  const runs = expect === undefined ? [] : lab.runs.filter(({ plan }) => isPlain(plan) && !plan.guessed);
  const run = runs.find((candidate) => obstacleIn(lab, candidate) !== undefined);
  return run && `it must ${expect} this event, but at ${counted(run.bytes, "byte")} ${obstacleIn(lab, run)}`;
}

function isPlain({ env, secondRun, sandbox }: Plan): boolean {
  return env === undefined && !secondRun && sandbox === undefined;
}

/** Some callers take a missing command for a refusal, but the hook has decided nothing. */
function obstacleIn(lab: Lab, run: Run): string | undefined {
  if (run.timedOut) return "it did not end";
  if (couldNotStart(lab, run) || run.exitStatus === 126 || run.exitStatus === 127)
    return "a command of it could not start";
  return run.stdout.clipped ? "its answer, of over 6M, is too long to be judged" : undefined;
}
