import type { Check, Fault } from "../checks/check.js";
import { CHECK_ORDER, CHECKS, tellerOf } from "../checks/index.js";
import { neverRan } from "../describe/phrases.js";
import type { Proof } from "../explore/proof.js";
import { baselineOf, isStalled, seriesOf } from "../explore/sizes.js";
import { FINDING_CODES, type FindingCode } from "../model/names.generated.js";
import type { ToleratedDoubt } from "../model/reason.js";
import { type Consequence, failsUnder, type Severity } from "../model/report.js";
import { type Scenario, sized, variationOf } from "../model/scenario.js";
import type { Location } from "../model/trace.js";
import { placeIn } from "../observe/complaints.js";
import type { Tracer } from "../observe/tracer.js";
import { LimitError } from "../run/driver/limits.js";
import { BusyError } from "../run/driver/stopwatch.js";
import type { Runner } from "../run/runner.js";
import { leftUnread, type Settings, type Trial, tolerates } from "../run/trial.js";
import type { Script } from "../source/script.js";
import { messageOf, ProbeError } from "../support/errors.js";
import { bothOf, inParallel } from "../support/tasks.js";
import { listed } from "../support/text.js";

export type CodedFault = Fault & {
  code: FindingCode;
  severity: Severity;
  consequence: Consequence;
  causes?: string[];
};

function severityOf(code: FindingCode, { isWarning }: Fault, settings: Settings): Severity {
  if (settings.waivers.some((waiver) => waiver.code === code)) return "waived";
  return isWarning || tolerates(settings, code) ? "warning" : "error";
}

/** Bytes that are left in such a world are not the hook's fault. */
const ODD_WORLDS = [
  "env",
  "paths",
  "folder",
  "line",
  "without",
  "wrapped",
  "past",
  "transcript",
  "sandboxed",
] as const;

/** The proof of one event. Its functions are bound, so that checks can take them apart. */
export class Engine implements Proof {
  readonly isOrdinary: boolean;
  readonly trials: Trial[] = [];
  readonly unreadTrials: Trial[] = [];
  readonly doubts: string[] = [];
  readonly seen: string[] = [];
  readonly advice: string[] = [];
  readonly #faults: CodedFault[] = [];
  readonly #listed = new Map<string, Promise<Trial>>();
  readonly #ahead = new Map<string, Trial>();
  readonly #skipped = new Map<string, Set<FindingCode>>();
  #runningAhead: Promise<void> | undefined;
  #running: FindingCode = FINDING_CODES[0];

  constructor(
    readonly settings: Settings,
    private readonly runner: Runner,
    private readonly tracer: Tracer | undefined,
    readonly base: Scenario,
    /** Shared by all proofs of one hook. */
    private readonly toleratedDoubts: ToleratedDoubt[],
  ) {
    this.isOrdinary = base.event === settings.events[0];
  }

  get scripts(): readonly Script[] {
    return this.tracer?.scripts ?? [];
  }

  /** The proof of another scenario of the same hook. `known` is a trial of it. */
  beside(base: Scenario, change: Partial<Settings>, known?: Trial): Engine {
    const settings = { ...this.settings, ...change };
    const engine = new Engine(settings, this.runner, this.tracer, base, this.toleratedDoubts);
    if (known !== undefined) engine.#list(known.scenario, Promise.resolve(known));
    return engine;
  }

  /** Runs what the checks will ask for anyway, side by side, so that their waits overlap. */
  runAhead(): Promise<void> {
    this.#runningAhead ??= this.#runAhead();
    return this.#runningAhead;
  }

  async #runAhead(): Promise<void> {
    const baseline = await baselineOf(this);
    const { width } = this.settings;
    const codes = width > 1 && !isStalled(baseline, this.settings) ? this.#codes() : [];
    const early = codes.flatMap((code) => CHECKS[code].early?.(this, baseline) ?? []);
    const keep = async (scenario: Scenario) =>
      this.#ahead.set(variationOf(scenario), await this.runner.run(scenario));
    await bothOf(
      width,
      () => seriesOf(this),
      () => inParallel(early, width - 1, keep),
    );
  }

  #codes(): FindingCode[] {
    const { checks, only } = this.settings;
    return CHECK_ORDER.filter((code) => only?.includes(code) ?? (checks === "all" || CHECKS[code].drain));
  }

  async checked(): Promise<this> {
    try {
      await this.#runChecks();
    } catch (error) {
      // What the other events have shown still stands.
      if (this.isOrdinary || !(error instanceof ProbeError) || this.settings.signal?.aborted) throw error;
      if (!this.base.event.guessed || error instanceof LimitError || error instanceof BusyError)
        this.doubts.push(error.message);
    }
    return this;
  }

  async #runChecks(): Promise<void> {
    const baseline = await baselineOf(this);
    const stalled = isStalled(baseline, this.settings);
    const codes = this.#codes();
    await this.runAhead();
    for (const step of ["find", "inSession", "lastly"] as const) {
      for (const code of codes) {
        if (step === "inSession" && (this.found(code) || this.fails("crashes") || !this.isOrdinary)) continue;
        this.#running = code;
        const check = CHECKS[code];
        const faults = stalled && !check.always ? this.skip(neverRan(baseline)) : await check[step]?.(this);
        for (const fault of (faults ?? []) as Fault[]) {
          if (fault.doubt !== undefined) this.doubt(fault.doubt);
          const consequence = await tellerOf(code, fault).consequence(fault, this.settings);
          const severity = severityOf(code, fault, this.settings);
          const at = fault.at ?? (await this.#locate(check, fault));
          this.#faults.push({ ...fault, code, severity, consequence, at });
        }
      }
    }
    for (const [reason, codes] of this.base.event.guessed ? [] : this.#skipped)
      this.note(`not checked, as ${reason}: ${listed([...codes])}`);
  }

  /** The trace is of a small event, since a large one leaves at the same line. */
  async #locate({ locate, isOfConfig }: Check, fault: Fault): Promise<Location | undefined> {
    const { scenario, timedOut, stderr } = fault.trial;
    if (isOfConfig) return undefined;
    const traced = locate && !timedOut && this.tracer ? await this.trace(sized(scenario, 0)) : undefined;
    return (
      (traced && locate?.(traced.trace, this.scripts, fault)) ??
      placeIn(stderr.text, "", this.scripts) ??
      scenario.event.rule?.at
    );
  }

  causes(): CodedFault[] {
    const explained = this.#faults
      .filter((fault) => this.#isFatal(fault) || (fault.doubt && fault.severity !== "waived"))
      .flatMap(({ explains = [] }) => explains);
    return this.#faults.filter(
      ({ code, trial }) => trial.scenario.world.env !== undefined || !explained.includes(code),
    );
  }

  #isFatal(fault: CodedFault): boolean {
    return fault.severity === "error" && failsUnder(this.settings.failOn, fault);
  }

  run: Proof["run"] = (scenario) =>
    this.#listed.get(variationOf(scenario)) ?? this.#list(scenario, this.repeat(scenario));

  #list(scenario: Scenario, running: Promise<Trial>): Promise<Trial> {
    const listed = running.then((trial) => {
      this.trials.push(trial);
      return trial;
    });
    this.#listed.set(variationOf(scenario), listed);
    return listed;
  }

  trace: Proof["trace"] = async (scenario) =>
    this.tracer?.trace(scenario) ?? { trial: await this.repeat(scenario), trace: [] };

  repeat: Proof["repeat"] = async (scenario) => {
    const key = scenario.event === this.base.event ? variationOf(scenario) : "";
    const early = this.#ahead.get(key);
    this.#ahead.delete(key);
    const trial = early ?? (await this.runner.run(scenario));
    const { world, delivery, event } = scenario;
    const isOdd = ODD_WORLDS.some((key) => world[key]);
    const isExcused = isOdd || event.guessed || event.shapedAs || delivery.closeReadEnd;
    if (!isExcused && leftUnread(trial)) this.unreadTrials.push(trial);
    return trial;
  };

  lackOfSandbox: Proof["lackOfSandbox"] = () => this.runner.sandbox().then(() => undefined, messageOf);
  found: Proof["found"] = (code) => this.#faults.some((fault) => fault.code === code);
  fails: Proof["fails"] = (code) => this.#faults.some((fault) => fault.code === code && this.#isFatal(fault));
  note: Proof["note"] = (text) => void this.runner.notes.add(text);

  saw: Proof["saw"] = (clause) => void this.seen.push(clause);

  advise: Proof["advise"] = (text) => void this.advice.push(text);

  doubt: Proof["doubt"] = (reason) => {
    if (tolerates(this.settings, this.#running))
      this.toleratedDoubts.push({ kind: "tolerated", code: this.#running, text: reason });
    else this.doubts.push(reason);
  };

  skip: Proof["skip"] = (reason) => {
    this.#skipped.set(reason, (this.#skipped.get(reason) ?? new Set<FindingCode>()).add(this.#running));
    return [];
  };
}
