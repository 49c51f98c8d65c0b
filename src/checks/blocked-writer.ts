import type { Plan, Run } from "../run/runner.js";
import { counted } from "../support/numbers.js";
import type { Check } from "./check.js";

/** The smallest pipe in use, macOS's. A hook that prints less can fill none. */
const SMALLEST_PIPE = 16_384;

const printedBy = (run: Run): number => Math.max(run.stdout.bytes, run.stderr.bytes);

export const blockedWriter: Check = {
  code: "blocked-writer",
  async run({ lab, ladder, isSpoilt }) {
    const talker = ladder.findLast((run) => !isSpoilt(run) && printedBy(run) > SMALLEST_PIPE);
    if (talker === undefined) return [];
    const plan = (waitMs: number): Plan => ({
      bytes: talker.bytes,
      stdin: "pipe",
      pacing: "unheard",
      waitMs,
    });
    if (!(await lab.run(plan(200 + 2 * talker.ownMs))).writerBlocked) return [];
    // Far longer than the hook took when it was heard, so that a slow moment is not taken for a deadlock.
    if (!(await lab.repeat(plan(1500 + 3 * talker.ownMs))).writerBlocked) return [];
    const stream = talker.stdout.bytes >= talker.stderr.bytes ? "stdout" : "stderr";
    return [
      {
        code: "blocked-writer",
        message:
          `The hook fills its ${stream} before it has read its event: while nobody read its output, ` +
          `the writer of ${counted(talker.bytes, "byte")} stayed blocked.`,
      },
    ];
  },
};
