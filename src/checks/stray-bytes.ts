import type { Run } from "../run/runner.js";
import type { Check } from "./check.js";
import { describeUnread } from "./unread-stdin.js";

/** One unread byte, seen once in any trial, stands, even if no repeat shows it again. */
export const strayBytes: Check = {
  code: "unread-stdin",
  drain: true,
  async run({ lab, found, fails }) {
    const isTold = ({ plan }: Run): boolean =>
      (plan.stdin === "socket" && found("socket-stdin")) ||
      (["late", "pieces"].includes(plan.pacing) && found("late-input"));
    const stray = lab.unreadRuns.find((run) => !isTold(run));
    const explained =
      found("unread-stdin") || (["late-input", "socket-stdin", "cannot-start"] as const).some(fails);
    return explained || stray === undefined ? [] : [await describeUnread(lab, [stray])];
  },
};
