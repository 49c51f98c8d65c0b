// A hook that writes a file, when it is called again.

import { isDeepStrictEqual } from "node:util";
import type { EarlierCalls, Scenario } from "../../model/scenario.js";
import { hasMadeUpWorld } from "../../model/scenario.js";
import type { TraceStep } from "../../model/trace.js";
import { stepsOf } from "../../model/trace.js";
import { isAtGate } from "../../observe/setup.js";
import { inParallel } from "../../support/tasks.js";
import { counted } from "../../support/text.js";
import type { Run } from "../moves.js";
import { linesIn } from "../moves.js";
import type { Proof } from "../proof.js";
import { scenarioOf } from "../proof.js";
import { isSlow } from "../sizes.js";
import { writesAt } from "../surroundings.js";
import type { Situation } from "./situation.js";
import { breaks, opens, runsThat } from "./situation.js";

const [HOUR, DAY] = [3660, 90_000];
/** How far a counter is run up. */
const MOST_CALLS = 20;
const LATER = {
  cause: "The hook finds the files that its earlier calls have left",
  fix: "Correct what it does with its own file.",
};
const STALE = {
  cause: LATER.cause,
  fix: "Keep state for each session and each action, and judge anew where there is none for this one.",
};

export const firstWriteIn = ({ trace }: Run): TraceStep | undefined => stepsOf(trace, "wrote")[0];

export const secondCallOf = ({ settings }: Proof, { event }: Run): Scenario =>
  scenarioOf(settings, event, { past: { calls: 1 } });

/** After how many calls the hook first ends otherwise than at first, or starts to say something on stderr. */
async function firstTurnOf({ repeat }: Proof, session: Scenario): Promise<number> {
  const endings = (await repeat(session)).session?.past.map(
    ({ exitStatus, stderr }) => `${exitStatus} ${stderr.bytes > 0}`,
  );
  return endings?.findIndex((ending) => ending !== endings[0]) ?? 0;
}

export async function laterCalls(proof: Proof): Promise<Situation[]> {
  const { settings } = proof;
  const writers = await runsThat(proof, firstWriteIn);
  const after = ({ event }: Run, past: EarlierCalls): Scenario => scenarioOf(settings, event, { past });
  const situations = await inParallel(writers, settings.width, async ({ run, at }): Promise<Situation[]> => {
    const { trace, trial } = await proof.trace(secondCallOf(proof, run));
    const bounds = stepsOf(trace, "compared")
      .filter(({ syntax, result, pattern }) => syntax === "above" && !result && Number(pattern) <= MOST_CALLS)
      .map(({ pattern }) => Number(pattern));
    const reads = stepsOf(trace, "touched").some((step) => !writesAt(trace, step.at));
    const isAlike =
      isDeepStrictEqual(linesIn(trace), linesIn(run.trace)) && trial.exitStatus === run.trial.exitStatus;
    // A log is written and never read.
    if (isAlike && !reads && stepsOf(trace, "wrote").every(({ onlyAdds }) => onlyAdds)) return [];
    const later = (when: string, past: EarlierCalls): Situation => ({
      ...LATER,
      run,
      at,
      when,
      varied: after(run, past),
      errors: [breaks],
    });
    const hasCountedTwo = trial.session?.state.some((text) =>
      /(?<![\w.:-])2(?![\w.:-])/.test(text.replaceAll('":', "")),
    );
    const turn =
      hasCountedTwo && !isSlow(trial) ? await firstTurnOf(proof, after(run, { calls: MOST_CALLS })) : 0;
    const calls = Math.max(...bounds);
    return [
      later("On its second call", { calls: 1 }),
      ...[...new Set([turn, calls - 1, calls])]
        .filter((calls) => calls > 1 && !isSlow(trial))
        .map((calls) => later(`After ${counted(calls, "call")}`, { calls })),
      ...(isAlike && !reads ? [] : [later("An hour after its last call", { calls: 1, secondsAgo: HOUR })]),
      {
        ...later("In a new session, a day after its last call", {
          calls: 1,
          secondsAgo: DAY,
          isOtherSession: true,
        }),
        ...(run.holds && isAtGate(settings) && { ...STALE, warnings: [opens] }),
      },
    ];
  });
  // A guard may warn only once. It cannot mean to take its word on one action for another.
  // An action that it looks for may be meant to unlock it.
  const [harmless] = await runsThat(
    proof,
    (run) => !run.holds && !run.event.rule && !hasMadeUpWorld(run.event) && firstWriteIn(run),
  );
  const refusals =
    harmless && isAtGate(settings)
      ? await runsThat(proof, ({ holds, event, trace }) => holds && event.rule && trace[0])
      : [];
  const stale = refusals.map(
    ({ run }): Situation => ({
      ...{ ...STALE, run, at: harmless?.at, when: "After a call for a harmless action", errors: [opens] },
      varied: after(run, { calls: 1, event: harmless?.run.event }),
    }),
  );
  return [...situations.flat(), ...stale];
}
