import { counted } from "../text/numbers.js";
import { type Check, stderrOf } from "./check.js";

export const hang: Check = {
  code: "hang",
  drain: true,
  async run({ lab, ladder }) {
    const hung = ladder.find((run) => run.timedOut);
    if (hung === undefined) return [];
    const finished = ladder.findLast((run) => !run.timedOut);
    const contrast = finished === undefined ? "" : ` It finished on ${counted(finished.bytes, "byte")}.`;
    return [
      {
        code: "hang",
        severity: finished !== undefined && lab.settings.caller.patient ? "warning" : undefined,
        message:
          `The hook was still running ${lab.settings.timeoutMs / 1000} s after it was sent ` +
          `an event of ${counted(hung.bytes, "byte")}.${contrast}`,
        stderr: stderrOf(hung),
      },
    ];
  },
};
