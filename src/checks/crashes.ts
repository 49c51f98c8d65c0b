import type { Setup } from "../run/setup.js";
import { answerIn, type Trial } from "../run/trial.js";
import { meaningOf } from "./cannot-block.js";
import type { Check } from "./check.js";
import { CRASH } from "./shared/difference.js";
import { nativeLadderOf } from "./shared/ladder.js";
import { sizeOf } from "./shared/wording.js";

/** Where a caller takes a failure for a refusal, a broken guard looks like one that works. */
export const crashes: Check = {
  after: ["cannot-start", "socket-stdin"],

  async find(proof) {
    const { settings } = proof;
    if (settings.caller.configs === undefined || proof.fails("cannot-start")) return [];
    const [trial] = await nativeLadderOf(proof);
    if (!(await refusesByCrash(trial, settings))) return [];
    return (await refusesByCrash(await proof.repeat(trial.scenario), settings))
      ? [{ trial, explains: ["wrong-decision", "bad-output"] }]
      : [];
  },

  message: ({ trial }, { event }) =>
    `The hook crashes on a ${event} event of ${sizeOf(trial)}, and exits ${trial.exitStatus}.`,
  consequence: () => "blocks-work",
  effect: (_, { caller }) =>
    `${caller.title} takes the failure for a refusal, whatever the hook would have said.`,
  fix: () => "Correct the error above. `probe run` shows the event that this caller sends.",
};

export async function refusesByCrash(trial: Trial, setup: Setup): Promise<boolean> {
  if (!trial.exitStatus || !CRASH.test(trial.stderr.text) || setup.caller.sendsLines) return false;
  return (
    (await answerIn(trial, setup)).decision === "deny" && (await meaningOf(trial, setup.event)) === "allow"
  );
}
