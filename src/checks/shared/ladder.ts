import { FITS_ANY_PIPE, pausedPlan, plainPlan } from "../../run/pacing.js";
import { type Lab, leftUnread, type Run } from "../../run/runner.js";
import { couldNotStart } from "../cannot-start.js";

/** Runs on a pipe, smallest first. The first is the baseline that other runs are held against. */
export type Ladder = readonly [baseline: Run, ...larger: Run[]];

const BASELINE_BYTES = 1000;

/** Runs each size. The last trial pauses, so that a hook that races its writer always loses. */
export async function climb(lab: Lab): Promise<Ladder> {
  const { sizes, checks } = lab.settings;
  const needsBaseline = checks === "all" && !sizes.some((bytes) => bytes <= FITS_ANY_PIPE);
  const [smallest = 0, ...larger] = needsBaseline ? [BASELINE_BYTES, ...sizes] : sizes;
  const baseline = await lab.run(plainPlan(smallest));
  const runs: [Run, ...Run[]] = [baseline];
  const hasNoStdin = baseline.bytes === 0;
  if (hasNoStdin || couldNotStart(lab, baseline) || (larger.length === 0 && leftUnread(baseline)))
    return runs;

  const rest = larger.length > 0 ? larger : [smallest];
  for (const bytes of rest) {
    if (baseline.timedOut || (runs.at(-1)?.timedOut && !lab.tolerates("hang"))) break;
    const quickest = runs.reduce((best, run) => (run.durationMs < best.durationMs ? run : best));
    runs.push(await lab.run(bytes === rest.at(-1) ? pausedPlan(bytes, quickest) : plainPlan(bytes)));
  }
  return runs;
}

/** The same sizes on a socket, as far as the hook ends on both. */
export async function climbOnSocket(lab: Lab, ladder: Ladder): Promise<Run[]> {
  const runs: Run[] = [];
  if (lab.settings.caller.stdin === "pipe") return runs;
  for (const onPipe of ladder) {
    if (onPipe.timedOut || onPipe.bytes === runs.at(-1)?.bytes) break;
    const run = await lab.run(plainPlan(onPipe.bytes, "socket"));
    runs.push(run);
    if (run.timedOut) break;
  }
  return runs;
}
