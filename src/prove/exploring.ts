// Proves a hook at the events that it is found to react to.

import { mayRefuse } from "../checks/shared/candidates.js";
import { furnishedTrigger } from "../checks/shared/furnishing.js";
import { ladderOf } from "../checks/shared/ladder.js";
import { helpersOf } from "../checks/shared/missing-programs.js";
import { deedOf, phraseOf } from "../checks/shared/reactions.js";
import { switchOf } from "../checks/shared/switches.js";
import { explorationOf } from "../checks/shared/triggers.js";
import type { FindingCode } from "../model/names.generated.js";
import type { StdinKind } from "../model/report.js";
import { unpadded } from "../model/scenario.js";
import { searchPathOf } from "../run/setup.js";
import { assignmentsOf } from "../support/assignments.js";
import { findProgram } from "../support/find-program.js";
import { counted, listed } from "../support/numbers.js";
import { inParallel } from "../support/pool.js";
import type { Engine } from "./engine.js";

/** What can differ on another way through a hook that has read its event. */
export const TRIGGER_CHECKS: readonly FindingCode[] = [
  "cannot-start",
  "hang",
  "crashes",
  "cannot-block",
  "bad-output",
  "size-sensitive",
  "content-sensitive",
  "folder-sensitive",
  "unquoted-path",
  "stop-loop",
];
/** As it is, with a few more lines, and long enough for a pipe inside the hook to break every time. */
const TRIGGER_SIZES = [0, 1000, 250_000];

/** One finished proof for each trigger. It is on the kind of stdin on which the trigger was found. */
export async function proveTriggers(ordinary: Engine): Promise<Engine[]> {
  const { settings } = ordinary;
  const sizes = TRIGGER_SIZES.filter(
    (bytes) => !settings.sizesChosen || bytes <= Math.max(...settings.sizes),
  );
  const engines: Engine[] = [];
  const { triggers, otherRules } = await explorationOf(ordinary);
  for (const { scenario } of triggers)
    engines.push(await ordinary.beside(scenario, { only: TRIGGER_CHECKS, sizes }).checked());
  // A rule may have a list of its own, which it finds from one folder only.
  const ofRules = await inParallel(otherRules, settings.width, ({ scenario }) =>
    ordinary.beside(scenario, { only: ["folder-sensitive"], sizes: [0], isOneRun: true }).checked(),
  );
  // What those files hold is made up, so only the form of the hook's answer is judged.
  const furnished = await furnishedTrigger(ordinary);
  if (furnished !== undefined)
    engines.push(
      await ordinary
        .beside(furnished.scenario, { only: ["bad-output"], sizes: [0], isOneRun: true })
        .checked(),
    );
  return [...engines, ...ofRules];
}

/** The same proofs again, with the variable that switches the hook on. None where no guess does. */
export async function proveSwitchedOn(ordinary: Engine, stdin: StdinKind): Promise<Engine[]> {
  const switchedOn = await switchOf(ordinary);
  if (switchedOn === undefined) return [];
  const { settings, base } = ordinary;
  const only = [...TRIGGER_CHECKS.filter((code) => code !== "hang"), "misreads-event" as const];
  const engine = await ordinary
    .beside(unpadded(base.event, stdin), {
      only,
      switchedOn,
      env: { ...settings.env, ...switchedOn },
      envCases: [],
    })
    .checked();
  return [engine, ...(await proveTriggers(engine))];
}

/** What a pass says of the hook. `engines` are the proofs that followed the ordinary one. */
export async function accountOf(ordinary: Engine, engines: readonly Engine[]): Promise<string[]> {
  const lines: string[] = [];
  for (const engine of engines) {
    const { settings, base, seen } = engine;
    const isGuess = base.event.guessed || settings.switchedOn;
    const [trial] = isGuess && seen.length === 0 ? await ladderOf(engine) : [];
    const deed =
      trial && ((await deedOf(trial, settings)) ?? (trial.exitStatus === 0 ? undefined : "failed on"));
    const when = settings.switchedOn ? `with ${assignmentsOf(settings.switchedOn)}, ` : "";
    lines.push(...(deed ? [`${deed} ${phraseOf(base.event)}`] : seen).map((line) => when + line));
  }
  const { tried } = await explorationOf(ordinary);
  const { explores, events: given } = ordinary.settings;
  if (lines.length > 0 || (tried === 0 && (!explores || given.some(({ expect }) => expect))))
    return [...new Set(lines)];
  const usual = await deedOf((await ladderOf(ordinary))[0], ordinary.settings);
  const events = tried <= 1 ? "an ordinary event" : `each of ${counted(tried, "event")}`;
  const isUntried = mayRefuse(ordinary) && usual !== "denied" && usual !== "asked about";
  if (usual !== undefined) return [`${usual} ${events}${isUntried ? ", and refused none; add a case" : ""}`];
  const lacks = helpersOf(ordinary).filter((name) => !findProgram(name, searchPathOf(ordinary.settings)));
  const advice = lacks.length > 0 ? `it uses ${listed(lacks)}, which is not on PATH` : "add a case";
  return [`never reacted to ${tried <= 1 ? events : `any of ${counted(tried, "event")}`}; ${advice}`];
}
