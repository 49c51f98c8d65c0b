import { sized } from "../model/scenario.js";
import type { Trial } from "../run/trial.js";
import type { Check, Fault } from "./check.js";
import type { Proof } from "./proof.js";
import { caseLaddersOf, isPatient, isSlowOnSocket, ladderOf, socketLadderOf } from "./shared/ladder.js";
import { callerOf, sizeOf, subjectOf } from "./shared/wording.js";

interface Hung {
  /** The next smaller trial, if it ended. */
  finished?: Trial;
}

export const hang: Check<Hung> = {
  drain: true,
  always: true,

  async find(proof) {
    const { settings } = proof;
    const ladder = await ladderOf(proof);
    const onSocket = await socketLadderOf(proof);
    const isOnlySlow = onSocket.some((trial, index) => isSlowOnSocket(ladder[index], trial, settings));
    const ladders = [ladder, ...(isOnlySlow ? [onSocket] : []), ...(await caseLaddersOf(proof))];
    const faults: Fault<Hung>[] = [];
    for (const trials of ladders) {
      const trial = trials.find(({ timedOut }) => timedOut);
      if (trial === undefined) continue;
      const finished = trials[trials.indexOf(trial) - 1];
      if (finished !== undefined && isPatient(settings)) faults.push({ trial, finished, isWarning: true });
      // Only a timeout that the user or the config chose says how slow is too slow.
      else if (
        !settings.timeoutChosen &&
        (trials === onSocket || (trials === ladder && (await slowsWithSize(proof, ladder[0], trial))))
      ) {
        proof.doubt(`it is too slow on ${sizeOf(trial)} for the default timeout; choose one`);
        faults.push({ trial, finished, isWarning: true });
      } else faults.push({ trial, finished });
    }
    return faults;
  },

  message: ({ trial, finished }, { timeoutMs }) =>
    `${subjectOf(trial)} was still running ${timeoutMs / 1000} s after it was sent an event of ${sizeOf(trial)}.` +
    (finished === undefined ? "" : ` It finished on ${sizeOf(finished)}.`),

  effect(_, settings) {
    const { title } = settings.caller;
    const timeoutSeconds = settings.caller.limitOf(settings.event);
    if (timeoutSeconds === null)
      return `${title} has no timeout, so the command waits as long as the hook runs.`;
    const usually = timeoutSeconds === undefined ? "" : `, ${timeoutSeconds} seconds by default`;
    return `${callerOf(settings)} waits for the hook's timeout${usually}, and then carries on without its answer.`;
  },

  fix: () => ({
    node: "Clear timers and close servers when the work is done. If the hook is only slow, raise --timeout.",
    other: "Detach slow work, and wait for nothing after EOF. If the hook is only slow, raise --timeout.",
  }),
};

/** A hook that is stuck on a large event is either stuck or quick on a smaller one. A slow one is neither. */
async function slowsWithSize(proof: Proof, baseline: Trial, hung: Trial): Promise<boolean> {
  const bytes = Math.floor(hung.bytes / 5);
  if (baseline.timedOut || bytes <= baseline.bytes) return false;
  const { timedOut, ownMs } = await proof.run(sized(proof.base, bytes));
  return !timedOut && ownMs > Math.max(proof.settings.timeoutMs / 50, 2 * baseline.ownMs);
}
