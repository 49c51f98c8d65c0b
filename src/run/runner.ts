import type { SampleEvent } from "../callers/caller.js";
import { padEvent } from "../events/pad.js";
import type { Payload } from "../events/payload.js";
import { hasOwnArguments } from "../hook/scripts.js";
import type { Target } from "../hook/target.js";
import type { FindingCode, Pacing, TrialRecord } from "../model/report.js";
import type { Settings } from "../prove/settings.js";
import { runTrial } from "./driver/observe.js";
import { tooBusy } from "./driver/stopwatch.js";
import type { Environment, Observation, StdinKind, Trial } from "./driver/launch.js";
import { LEAST_PAUSE_MS, timingOf } from "./pacing.js";
import type { Sandbox } from "./sandbox/sandbox.js";
import { type PathStyle, prepareStage } from "./stage.js";
import { Workspace } from "./workspace.js";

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
  /** For a trial that is safe only there, whether or not the others are isolated. */
  sandbox?: Sandbox;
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
  readonly notes = new Set<string>();
  /** The runs that left bytes with no guess or odd path to blame. */
  readonly unreadRuns: Run[] = [];
  /** The runs that are listed in the report. */
  readonly runs: Run[] = [];
  /** The caller never sends this event large. */
  eventStaysSmall = false;
  #holdsOutput = false;
  #spent: Workspace[] = [];

  constructor(
    readonly target: Target,
    readonly settings: Settings,
    private readonly extras: Partial<Pick<Sandbox, "launcher"> & Pick<Trial, "onPause">>,
  ) {}

  /** Whether such a finding would leave the hook passing, so that it excuses nothing else. */
  tolerates(code: FindingCode): boolean {
    const { waivers, checks, caller } = this.settings;
    const warns = caller.warnings.includes(code) || (code === "hang" && caller.patient === true);
    return waivers.some((waiver) => waiver.code === code) || (checks === "all" && warns);
  }

  /** Runs a trial and lists it in the report. */
  async run(plan: Plan): Promise<Run> {
    const run = await this.repeat(plan);
    this.runs.push(run);
    return run;
  }

  /** Runs a trial that only confirms or narrows down a listed one. */
  async repeat(
    plan: Plan,
    outputGraceMs = this.#holdsOutput ? SHORT_GRACE_MS : OUTPUT_GRACE_MS,
  ): Promise<Run> {
    const run = await this.#fairRun(plan, outputGraceMs);
    if (!plan.env && !plan.paths && !plan.sandbox && !plan.closeReadEnd && leftUnread(run))
      this.unreadRuns.push(run);
    return run;
  }

  /** A hook may give up on an event that the machine's load has made late. Such a run is made again. */
  async #fairRun(plan: Plan, outputGraceMs: number): Promise<Run> {
    const isDelayed = plan.pacing === "late" || plan.pacing === "pieces";
    const brisk = plan.pacing === "paused" ? { ...plan, waitMs: LEAST_PAUSE_MS } : plan;
    let earlier: Run | undefined;
    for (const attempt of [plan, plan, brisk, brisk, brisk]) {
      const run = await this.#runOnce(attempt, outputGraceMs);
      if (!run.handedOverLate || plan.closeReadEnd || !(isDelayed || leftUnread(run))) return run;
      // Stopping at the same byte again, where nothing held the event up, is the hook's own doing.
      const isAtPause = attempt.pacing === "paused" && run.unreadBytes === Math.ceil(run.bytes / 4);
      if (!isDelayed && !isAtPause && run.unreadBytes === earlier?.unreadBytes) return run;
      earlier = run;
    }
    if (isDelayed && earlier !== undefined) return earlier;
    throw tooBusy();
  }

  async #runOnce(plan: Plan, outputGraceMs: number): Promise<Run> {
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
      return { ...observation, spareBytes, fieldBytes, plan, leftovers: workspace.leftovers(), record };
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
    const settings = plan.sandbox === undefined ? this.settings : { ...this.settings, isolate: true };
    const { place, ...stage } = prepareStage(this.target, settings, workspace, plan.paths);
    const sample = caller.sample({ name: event, matcher, given, place });
    for (const note of sample.notes ?? []) this.notes.add(note);
    this.eventStaysSmall = sample.kind === "json" && sample.staysSmall === true;
    let payload = padEvent(sample, plan.bytes, caller.finalNewline);
    if (payload.bytes > plan.bytes && plan.bytes > 0 && caller.name === "generic" && given === undefined) {
      payload = padEvent(SMALLEST_EVENT, plan.bytes, false);
    }
    const args = hasOwnArguments(this.target) ? [] : (sample.args ?? []);
    // After a command line, the first word is the shell's name for itself.
    const shellName = this.target.launch.kind === "shell" && args.length > 0 ? stage.argv.slice(0, 1) : [];
    return {
      ...stage,
      ...timingOf(plan, payload.bytes),
      argv: [...stage.argv, ...shellName, ...args],
      env: { ...stage.env, ...plan.env },
      launcher: (plan.sandbox ?? this.extras).launcher?.(workspace, stage.cwd),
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
