import { couldNotStart } from "../checks/cannot-start.js";
import type { Evidence, Fault } from "../checks/check.js";
import { CHECKS } from "../checks/index.js";
import type { Lab, Run } from "./lab.js";
import { climbOnSocket, type Ladder } from "./ladder.js";

/** Runs the checks in order, and keeps each cause without its consequences. */
export async function findFaults(lab: Lab, ladder: Ladder, source: readonly string[]): Promise<Fault[]> {
  const faults: Fault[] = [];
  let onSocket: Promise<Run[]> | undefined;
  const evidence: Evidence = {
    lab,
    ladder,
    source,
    socketRuns: () => {
      onSocket ??= climbOnSocket(lab, ladder);
      return onSocket;
    },
    found: (code) => faults.some((fault) => fault.code === code),
  };
  const stalled = ladder[0].timedOut || couldNotStart(lab, ladder[0]);
  for (const check of CHECKS) {
    if ((lab.settings.checks === "drain" && !check.drain) || (stalled && !check.always)) continue;
    faults.push(...(await check.run(evidence)));
  }
  return faults.filter(
    (fault) => fault.env !== undefined || !faults.some((cause) => cause.explains === fault.code),
  );
}
