import { capsIn } from "../hook/hints/numbers.js";
import { SIZE_LIMIT } from "../model/size.js";
import { plainPlan } from "../run/pacing.js";
import { leftUnread } from "../run/runner.js";
import { grouped } from "../support/numbers.js";
import type { Check } from "./check.js";
import { describeUnread } from "./unread-stdin.js";

/** A cap in characters lets a fifth more bytes through, and a buffered reader takes a block more. */
const beyond = (cap: number): number => Math.min(SIZE_LIMIT - 1, Math.round(cap * 1.25) + 200_000);

/** `unread-stdin` behind a cap above the largest size, where a hook looks just like `cat`. */
export const namedCaps: Check = {
  code: "unread-stdin",
  drain: true,
  async run({ lab, ladder, source }) {
    const largest = ladder.at(-1) ?? ladder[0];
    if (largest.timedOut || ladder.some(leftUnread)) return [];
    const caps = capsIn(source).filter((cap) => cap * 1.25 >= largest.bytes && cap < SIZE_LIMIT - 1);
    if (lab.settings.sizesChosen) {
      const untried = caps.find((cap) => cap >= largest.bytes);
      if (untried !== undefined)
        lab.notes.add(`the source names ${grouped(untried)}, which no chosen size exceeds`);
      return [];
    }
    for (const cap of new Set([...caps.slice(0, 1), ...caps.slice(-1)])) {
      const run = await lab.run({ ...plainPlan(beyond(cap)), guessed: true });
      if (leftUnread(run)) return [await describeUnread(lab, [largest, run])];
      if (run.timedOut) {
        lab.notes.add(`the source names ${grouped(cap)}, and a larger event than that ran out of time`);
        break;
      }
    }
    return [];
  },
};
