import type { SampleEvent } from "../callers/types.js";
import { padEvent } from "../event/pad.js";
import type { Payload } from "../event/payload.js";
import type { Sandbox } from "../isolate/sandbox.js";
import type { Pacing, TrialRecord } from "../report/types.js";
import type { Target } from "../target/target.js";
import { runTrial } from "../trial/run.js";
import type { Environment, Observation, StdinKind, Trial } from "../trial/types.js";
import { Workspace } from "../trial/workspace.js";
import type { Settings } from "./options.js";
import { timingOf } from "./pacing.js";
import { type PathStyle, prepareStage } from "./stage.js";

/** A trial, in the terms that checks think in. */
export interface Plan {
  bytes: number;
  stdin: StdinKind;
  pacing: Pacing;
  /** How long the writer, or the reader of the output, waits. */
  waitMs?: number;
  /** How long the writer waits between pieces. */
  gapMs?: number;
  env?: Environment;
  paths?: PathStyle;
  guessed?: boolean;
  secondRun?: boolean;
  closeReadEnd?: boolean;
}

export interface Run extends Observation, Pick<Payload, "spareBytes" | "fieldBytes"> {
  plan: Plan;
  leftovers: ReturnType<Workspace["leftovers"]>;
  /** Its line in the report, if it is listed there. */
  record: TrialRecord;
}

/** How long a hook's output may stay open after it has exited. */
export const OUTPUT_GRACE_MS = 700;
/** Once a hook is known to hold its output, waiting only has to let what it wrote arrive. */
const SHORT_GRACE_MS = 150;
const SMALLEST_EVENT: SampleEvent = { kind: "json", value: { p: "" }, grows: ["p"] };

/**
 * Runs one hook's trials, one at a time: two runs at once could meet in a lock or a fixed path.
 * It keeps the list of what was tried.
 */
export class Lab {
  readonly records: TrialRecord[] = [];
  readonly notes = new Set<string>();
  /** The first run that left bytes with no guess or odd path to blame. */
  firstUnread: Run | undefined;
  /** The caller never sends this event large. */
  eventStaysSmall = false;
  #holdsOutput = false;
  #spent: Workspace[] = [];

  constructor(
    readonly target: Target,
    readonly settings: Settings,
    private readonly extras: Partial<Pick<Sandbox, "launcher"> & Pick<Trial, "onPause">>,
  ) {}

  /** Runs a trial and lists it in the report. */
  async run(plan: Plan): Promise<Run> {
    const run = await this.repeat(plan);
    this.records.push(run.record);
    return run;
  }

  /** Runs a trial that only confirms or narrows down a listed one. */
  async repeat(
    plan: Plan,
    outputGraceMs = this.#holdsOutput ? SHORT_GRACE_MS : OUTPUT_GRACE_MS,
  ): Promise<Run> {
    const workspace = await Workspace.create();
    try {
      const trial = this.#trialOf(plan, workspace, outputGraceMs);
      // The last trial's folders go while this one's processes start.
      setImmediate(() => this.tidy());
      if (plan.secondRun) await runTrial(trial);
      const observation = await runTrial(trial);
      this.#holdsOutput = observation.heldStream !== null;
      const { spareBytes, fieldBytes } = trial.payload;
      const record = recordOf(plan, observation);
      const run = { ...observation, spareBytes, fieldBytes, plan, leftovers: workspace.leftovers(), record };
      if (!plan.env && !plan.paths && !plan.closeReadEnd && leftUnread(run)) this.firstUnread ??= run;
      return run;
    } finally {
      this.#spent.push(workspace);
    }
  }

  /** Removes the scratch folders of the trials that have ended. Call it when the last one has. */
  tidy(): void {
    for (const workspace of this.#spent.splice(0)) workspace.remove();
  }

  #trialOf(plan: Plan, workspace: Workspace, outputGraceMs: number): Trial {
    const { caller, event, matcher, given, timeoutMs, signal } = this.settings;
    const { place, ...stage } = prepareStage(this.target, this.settings, workspace, plan.paths);
    const sample = caller.sample({ name: event, matcher, given, place });
    for (const note of sample.notes ?? []) this.notes.add(note);
    this.eventStaysSmall = sample.kind === "json" && sample.staysSmall === true;
    let payload = padEvent(sample, plan.bytes, caller.finalNewline);
    if (payload.bytes > plan.bytes && plan.bytes > 0 && caller.name === "generic" && given === undefined) {
      payload = padEvent(SMALLEST_EVENT, plan.bytes, false);
    }
    const takesArgs = this.target.launch.kind === "exec" && stage.argv.length === 1;
    return {
      ...stage,
      ...timingOf(plan, payload.bytes),
      argv: [...stage.argv, ...(takesArgs ? (sample.args ?? []) : [])],
      env: { ...stage.env, ...plan.env },
      launcher: this.extras.launcher?.(workspace, stage.cwd),
      onPause: this.extras.onPause,
      payload,
      stdin: plan.stdin,
      closeReadEnd: plan.closeReadEnd,
      timeoutMs,
      outputGraceMs,
      signal,
    };
  }
}

function recordOf(plan: Plan, { bytes, writerStatus, unreadBytes, exitStatus }: Observation): TrialRecord {
  const record: TrialRecord = {
    bytes,
    writerStatus,
    unreadBytes,
    exitStatus,
    stdin: plan.stdin,
    pacing: plan.pacing,
  };
  if (plan.env !== undefined) record.env = { ...plan.env };
  if (plan.guessed) record.guessed = true;
  if (plan.secondRun) record.secondRun = true;
  return record;
}

/** The hook ended with bytes still to read, or its writer failed. */
export function leftUnread(run: Run): boolean {
  return !run.timedOut && ((run.unreadBytes ?? 0) > run.spareBytes || run.writerStatus !== 0);
}
