import { printsMuch } from "../checks/blocked-writer.js";
import type { Proof } from "../checks/proof.js";
import { differenceOf } from "../checks/shared/difference.js";
import { obstacleIn } from "../checks/wrong-decision.js";
import type { FindingCode } from "../model/names.generated.js";
import type { StdinKind } from "../model/report.js";
import { FITS_ANY_PIPE, sized } from "../model/scenario.js";
import { paused } from "../run/pacing.js";
import { answerIn, leftUnread } from "../run/trial.js";

/**
 * Sends an event as it is and at each large size, on the caller's kind of stdin. If those trials give the
 * expected decision and no check anything to look into, the event needs no more.
 */
export async function passesScreening(
  proof: Proof,
  known: readonly { code: FindingCode }[],
): Promise<boolean> {
  const { settings, base } = proof;
  const isKnown = (code: FindingCode): boolean => known.some((fault) => fault.code === code);
  const large = settings.sizes.filter((bytes) => bytes > FITS_ANY_PIPE);
  const kinds: StdinKind[] =
    settings.caller.stdin === "unknown" ? ["pipe", "socket"] : [settings.caller.stdin];
  for (const stdin of kinds) {
    const first = await proof.run(sized(base, 0, stdin));
    for (const bytes of [0, ...(large.length > 0 ? large : settings.sizes.slice(-1))]) {
      const plain = sized(base, bytes, stdin);
      const trial = await proof.run(bytes === large.at(-1) ? paused(plain, first) : plain);
      const { decision, rejection } = await answerIn(trial, settings);
      const isSuspect =
        obstacleIn(trial, settings) !== undefined ||
        decision !== base.event.expect ||
        (rejection !== undefined && !isKnown("bad-output")) ||
        (leftUnread(trial) && !isKnown("unread-stdin")) ||
        (trial.heldStream !== null && !isKnown("held-output")) ||
        (printsMuch(trial) && !isKnown("blocked-writer")) ||
        (await differenceOf(first, trial, settings)) !== undefined;
      if (isSuspect) return false;
    }
  }
  return true;
}
