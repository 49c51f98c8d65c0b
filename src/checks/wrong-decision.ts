import type { Run } from "../probe/lab.js";
import { plainPlan } from "../probe/pacing.js";
import { counted } from "../text/numbers.js";
import { type Check, stderrOf } from "./check.js";
import { answerOf } from "./outcome.js";
import { findThreshold, isSlow, thresholdText } from "./threshold.js";

export const wrongDecision: Check = {
  async run({ lab, ladder, socketRuns }) {
    const { expect } = lab.settings;
    if (expect === undefined) return [];
    const isWrong = async (run: Run): Promise<boolean> =>
      !run.timedOut && !run.stdout.clipped && (await answerOf(lab, run)).decision !== expect;
    const unpadded = await lab.run(plainPlan(0));

    for (const runs of [[unpadded, ...ladder], await socketRuns()]) {
      for (const [index, run] of runs.entries()) {
        if (run.stdout.clipped) lab.notes.add("an answer of over 6M was too long to be judged");
        // One wrong decision stands, whether or not it comes again.
        if (!(await isWrong(run))) continue;
        const passed = runs[index - 1];
        const threshold =
          passed === undefined || isSlow(run) ? undefined : await findThreshold(lab, [passed, run], isWrong);
        const { decision, rejection } = await answerOf(lab, run);
        const where = run.plan.stdin === "socket" ? " on a socket" : "";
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
