import type { Check } from "./check.js";
import { describeUnread } from "./unread-stdin.js";

/** One unread byte, seen once in any trial, stands, even if no repeat shows it again. */
export const strayBytes: Check = {
  drain: true,
  async run({ lab, found }) {
    const explained = (["unread-stdin", "late-input", "socket-stdin", "cannot-start"] as const).some(found);
    return explained || lab.firstUnread === undefined ? [] : [await describeUnread(lab, [lab.firstUnread])];
  },
};
