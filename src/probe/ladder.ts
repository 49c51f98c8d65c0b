import { couldNotStart } from "../checks/cannot-start.js";
import { type Lab, leftUnread, type Run } from "./lab.js";
import { outlasting, plainPlan } from "./pacing.js";

/** Runs on a pipe, smallest first. The first is the baseline that other runs are held against. */
export type Ladder = readonly [baseline: Run, ...larger: Run[]];

const LEAST_PAUSE_MS = 20;

/** Runs each size. The last trial pauses, so that a hook that races its writer always loses. */
export async function climb(lab: Lab): Promise<Ladder> {
  const [smallest = 0, ...larger] = lab.settings.sizes;
  const runs: [Run, ...Run[]] = [await lab.run(plainPlan(smallest))];
  const rest = larger.length > 0 ? larger : [smallest];
  for (const bytes of rest) {
    const last = runs.at(-1) ?? runs[0];
    if (last.timedOut || couldNotStart(lab, runs[0])) break;
    if (larger.length === 0 && leftUnread(last)) break;
    const waitMs = outlasting(Math.min(...runs.map((run) => run.durationMs)), LEAST_PAUSE_MS);
    runs.push(
      await lab.run(
        bytes === rest.at(-1) ? { bytes, stdin: "pipe", pacing: "paused", waitMs } : plainPlan(bytes),
      ),
    );
  }
  return runs;
}
