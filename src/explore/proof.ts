import type { FindingCode } from "../model/names.generated.js";
import { inWorld, type Scenario, type ScenarioEvent, unpadded, type World } from "../model/scenario.js";
import { reactionIn } from "../observe/reactions.js";
import type { Traced } from "../observe/tracer.js";
import { whyNotFired } from "../run/firing.js";
import type { Settings, Trial } from "../run/trial.js";
import type { Script } from "../source/script.js";

export interface Threshold {
  bytes: number;
  /** The decoded size of the field that grows, in that event. */
  fieldBytes: number;
  /** False where a race decides near it. */
  exact: boolean;
}

/** What a check has to work with, for one event of one hook. */
export interface Proof {
  settings: Settings;
  /** The event, unpadded. It is on a pipe, unless the hook is known to work on its caller's socket. */
  base: Scenario;
  /** It is the hook's ordinary event, on which what does not depend on the event is tried. */
  isOrdinary: boolean;
  /** The hook's own, parsed. None where the user has turned hints off. */
  scripts: readonly Script[];
  /** Those that the report lists. */
  trials: readonly Trial[];
  /** All that left bytes with no guess or odd path to blame, listed or not. */
  unreadTrials: readonly Trial[];

  /** Runs a scenario, once however often it is asked for, and lists it in the report. */
  run(scenario: Scenario): Promise<Trial>;
  /** Runs it anew, and does not list it: it only confirms or narrows down. */
  repeat(scenario: Scenario): Promise<Trial>;
  /** Runs it under the tracers, once however often it is asked for. */
  trace(scenario: Scenario): Promise<Traced>;

  /** Why no scenario can be `sandboxed` here, if none can. */
  lackOfSandbox(): Promise<string | undefined>;

  /** Whether an earlier check found this. */
  found(code: FindingCode): boolean;
  /** Whether it found this as an error that fails the hook. Only such a one excuses what follows from it. */
  fails(code: FindingCode): boolean;
  /** Says in the report that this check did not run, or not to its end. `reason` follows "as". */
  skip(reason: string): [];
  note(text: string): void;
  /** Says what the hook did, as a clause without a subject. */
  saw(clause: string): void;
  /** Says what the user may want to do, where the hook is not at fault. In whole sentences. */
  advise(text: string): void;
  /** Says why the hook, though not at fault, has no pass either. A waiver of this check lifts that. */
  doubt(reason: string): void;
}

/** An event as the caller would send it, unpadded. */
export function scenarioOf({ caller }: Settings, event: ScenarioEvent, world: World = {}): Scenario {
  return inWorld(unpadded(event, caller.stdin === "socket" ? "socket" : "pipe"), world);
}

export function tryEvent({ repeat, settings }: Proof, event: ScenarioEvent, world?: World): Promise<Trial> {
  return repeat(scenarioOf(settings, event, world));
}

/** What the hook makes of an event in a plain trial. */
export async function reactionTo(proof: Proof, event: ScenarioEvent): Promise<string> {
  return reactionIn(await tryEvent(proof, event), proof.settings);
}

/** Whether the caller would run the hook for an event. */
export const fires = (settings: Settings, event: ScenarioEvent): boolean =>
  whyNotFired(settings, event) === undefined;
