import { couldNotStart } from "../checks/cannot-start.js";
import type { Evidence, Fault } from "../checks/check.js";
import { CHECKS } from "../checks/index.js";
import { climbOnSocket, type Ladder } from "../checks/shared/ladder.js";
import { type Lab, leftUnread, type Run } from "../run/runner.js";
import { listed } from "../support/numbers.js";

/** Runs the checks in order, and keeps each cause without its consequences. */
export async function findFaults(
  given: Pick<Evidence, "lab" | "ladder" | "source" | "sandboxForGuesses">,
): Promise<Fault[]> {
  const { lab, ladder } = given;
  const faults: Fault[] = [];
  const isError = (fault: Fault): boolean => fault.severity === undefined && !isWaivedOrLenient(lab, fault);
  let onSocket: Promise<Run[]> | undefined;
  const evidence: Evidence = {
    ...given,
    socketRuns: () => {
      onSocket ??= climbOnSocket(lab, ladder);
      return onSocket;
    },
    found: (code) => faults.some((fault) => fault.code === code),
    fails: (code) => faults.some((fault) => fault.code === code && isError(fault)),
    isSpoilt: (run) => run.timedOut || (leftUnread(run) && !lab.tolerates("unread-stdin")),
  };
  const chosen = CHECKS.filter((check) => lab.settings.checks === "all" || check.drain);
  const skipped = isStalled(lab, ladder) ? chosen.filter((check) => !check.always) : [];
  for (const check of chosen) if (!skipped.includes(check)) faults.push(...(await check.run(evidence)));
  if (skipped.length > 0) {
    const codes = listed([...new Set(skipped.map(({ code }) => code))]);
    lab.notes.add(`not checked, as the hook never ${ladder[0].timedOut ? "ended" : "started"}: ${codes}`);
  }
  return faults.filter(
    (fault) =>
      fault.env !== undefined || !faults.some((cause) => isError(cause) && cause.explains === fault.code),
  );
}

export function isStalled(lab: Lab, [baseline]: Ladder): boolean {
  return baseline.timedOut || couldNotStart(lab, baseline);
}

/** A patient caller's hang is a warning only where the check says so. */
function isWaivedOrLenient(lab: Lab, { code }: Fault): boolean {
  return code === "hang" ? lab.settings.waivers.some((waiver) => waiver.code === code) : lab.tolerates(code);
}
