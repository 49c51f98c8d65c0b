import { OUTPUT_GRACE_MS } from "../run/runner.js";
import type { Check } from "./check.js";

export const heldOutput: Check = {
  code: "held-output",
  async run({ lab, ladder, socketRuns }) {
    const held = [...ladder, ...(await socketRuns())].find((run) => run.heldStream !== null);
    if (held === undefined) return [];
    const { heldStream } = await lab.repeat(held.plan, OUTPUT_GRACE_MS);
    if (heldStream === null) return [];
    const message = `The hook exited, but ${OUTPUT_GRACE_MS / 1000} s later a child of it still held its ${heldStream} open.`;
    return [{ code: "held-output", message }];
  },
};
