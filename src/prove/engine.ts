import type { Fault } from "../checks/check.js";
import { CHECK_ORDER, CHECKS } from "../checks/index.js";
import { type Proof, type Settings, tolerates } from "../checks/proof.js";
import { holdsBack, whyNotFired } from "../checks/shared/firing.js";
import { isStalled, ladderOf } from "../checks/shared/ladder.js";
import { neverRan } from "../checks/shared/wording.js";
import { FINDING_CODES, type FindingCode } from "../model/names.generated.js";
import type { Consequence, Severity, StdinKind } from "../model/report.js";
import { type Scenario, type ScenarioEvent, unpadded } from "../model/scenario.js";
import { failsUnder } from "../model/status.js";
import type { Runner } from "../run/runner.js";
import { leftUnread, type Trial } from "../run/trial.js";
import { messageOf, ProbeError } from "../support/errors.js";
import { listed } from "../support/numbers.js";
import { confirmedLoss, isSteady } from "./confirm.js";
import { narrow } from "./narrow.js";

export type CodedFault = Fault & { code: FindingCode; severity: Severity; consequence: Consequence };

/** All that was seen of one hook. */
export interface Evidence {
  faults: CodedFault[];
  /** Those that the report lists. */
  trials: Trial[];
  notes: Set<string>;
  /** Why it has no pass, even without a fault. */
  doubts: string[];
}

/** Runs the checks on each of the hook's events, and keeps each cause without its consequences. */
export async function gatherEvidence(
  settings: Settings,
  runner: Runner,
  source: readonly string[],
): Promise<Evidence> {
  const evidence: Evidence = { faults: [], trials: [], notes: runner.notes, doubts: [...settings.doubts] };
  const prove = async (event: ScenarioEvent, stdin: StdinKind, only: Settings["only"]): Promise<Engine> => {
    const engine = new Engine(
      event.expect ? { ...settings, checks: "all", only } : settings,
      runner,
      source,
      unpadded(event, stdin),
    );
    try {
      await engine.runChecks();
    } catch (error) {
      // What the other events have shown still stands.
      if (engine.isOrdinary || !(error instanceof ProbeError) || settings.signal?.aborted) throw error;
      engine.doubts.push(error.message);
    }
    return engine;
  };
  const newsOf = (engine: Engine): CodedFault[] =>
    engine.causes().filter((fault) => isNews(fault, evidence.faults));

  let worksOnSocket = false;
  for (const event of settings.events) {
    const why = event.expect && settings.only === undefined ? whyNotFired(settings, event) : undefined;
    if (why && holdsBack(event.expect) && tolerates(settings, "never-runs"))
      evidence.doubts.push(`it must ${event.expect} an event for which it is not run: ${why}`);
    if (why && !holdsBack(event.expect) && event !== settings.events[0]) {
      runner.notes.add(`an event that it must allow does not reach it: ${why}`);
      continue;
    }
    const only = why && event !== settings.events[0] ? (["never-runs"] as const) : settings.only;
    // A pipe beside the caller's socket only tells whether the socket is to blame, so it waits for a fault.
    let engine: Engine | undefined = worksOnSocket ? await prove(event, "socket", only) : undefined;
    if (engine === undefined || engine.doubts.length + newsOf(engine).length > 0)
      engine = await prove(event, "pipe", only);
    evidence.trials.push(...engine.trials);
    evidence.doubts.push(...engine.doubts);
    const news = newsOf(engine);
    const isOutdone = ({ code, severity }: CodedFault): boolean =>
      CHECKS[code].isOfConfig === true && severity === "warning" && news.some((fault) => fault.code === code);
    evidence.faults = [...evidence.faults.filter((fault) => !isOutdone(fault)), ...news];
    // A hook that never runs or never ends decides nothing.
    if (engine.isOrdinary && (engine.fails("cannot-start") || engine.fails("hang"))) break;
    worksOnSocket ||=
      settings.caller.stdin === "socket" &&
      engine.settings.checks === "all" &&
      only === undefined &&
      !engine.found("socket-stdin");
  }
  return evidence;
}

/** How the note starts that stands for a doubt which a waiver has lifted. */
export function liftedDoubtOf(code: FindingCode): string {
  return `${code} is not ruled out: `;
}

function severityOf(code: FindingCode, { isWarning }: Fault, settings: Settings): Severity {
  if (settings.waivers.some((waiver) => waiver.code === code)) return "waived";
  return isWarning || tolerates(settings, code) ? "warning" : "error";
}

/** Each wrong decision is a finding of its own. Any other fault is told for the first event that shows it. */
function isNews({ code, severity, consequence }: CodedFault, earlier: readonly CodedFault[]): boolean {
  return (
    code === "wrong-decision" ||
    !earlier.some(
      (fault) =>
        fault.code === code &&
        [severity, "error"].includes(fault.severity) &&
        (fault.consequence !== "none" || consequence === "none"),
    )
  );
}

/** The proof of one event. Its functions are bound, so that checks can take them apart. */
class Engine implements Proof {
  readonly isOrdinary: boolean;
  readonly trials: Trial[] = [];
  readonly unreadTrials: Trial[] = [];
  readonly doubts: string[] = [];
  readonly #faults: CodedFault[] = [];
  readonly #listed = new Map<string, Trial>();
  readonly #skipped = new Map<string, Set<FindingCode>>();
  #running: FindingCode = FINDING_CODES[0];

  constructor(
    readonly settings: Settings,
    private readonly runner: Runner,
    readonly source: readonly string[],
    readonly base: Scenario,
  ) {
    this.isOrdinary = base.event === settings.events[0];
  }

  async runChecks(): Promise<void> {
    const [baseline] = await ladderOf(this);
    const stalled = isStalled(baseline, this.settings);
    const { checks, only } = this.settings;
    const codes = CHECK_ORDER.filter(
      (code) => only?.includes(code) ?? (checks === "all" || CHECKS[code].drain),
    );
    for (const step of ["find", "lastly"] as const) {
      for (const code of codes) {
        this.#running = code;
        const check = CHECKS[code];
        const faults = stalled && !check.always ? this.skip(neverRan(baseline)) : await check[step]?.(this);
        for (const fault of faults ?? []) {
          const consequence = await check.consequence(fault, this.settings);
          this.#faults.push({
            ...fault,
            code,
            severity: severityOf(code, fault, this.settings),
            consequence,
          });
        }
      }
    }
    for (const [reason, codes] of this.#skipped)
      this.note(`not checked, as ${reason}: ${listed([...codes])}`);
  }

  causes(): CodedFault[] {
    const explained = this.#faults.flatMap((fault) => (this.#isFatal(fault) && fault.explains) || []);
    return this.#faults.filter(
      ({ code, trial }) => trial.scenario.world.env !== undefined || !explained.includes(code),
    );
  }

  #isFatal(fault: CodedFault): boolean {
    return fault.severity === "error" && failsUnder(this.settings.failOn, fault);
  }

  run: Proof["run"] = async (scenario) => {
    const key = JSON.stringify({ ...scenario, event: undefined });
    const trial = this.#listed.get(key) ?? (await this.repeat(scenario));
    if (!this.#listed.has(key)) this.trials.push(trial);
    this.#listed.set(key, trial);
    return trial;
  };

  repeat: Proof["repeat"] = async (scenario) => {
    const trial = await this.runner.run(scenario);
    const { world, delivery, event } = scenario;
    const isExcused =
      world.env || world.paths || world.folder || event.shapedAs || world.sandboxed || delivery.closeReadEnd;
    if (!isExcused && leftUnread(trial)) this.unreadTrials.push(trial);
    return trial;
  };

  lossUnder: Proof["lossUnder"] = (variation) => confirmedLoss(this, variation);
  isSteady: Proof["isSteady"] = (...args) => isSteady(this, ...args);
  narrow: Proof["narrow"] = (...args) => narrow(this, ...args);
  lackOfSandbox: Proof["lackOfSandbox"] = () => this.runner.sandbox().then(() => undefined, messageOf);
  found: Proof["found"] = (code) => this.#faults.some((fault) => fault.code === code);
  fails: Proof["fails"] = (code) => this.#faults.some((fault) => fault.code === code && this.#isFatal(fault));
  note: Proof["note"] = (text) => void this.runner.notes.add(text);

  doubt: Proof["doubt"] = (reason) => {
    if (tolerates(this.settings, this.#running)) this.note(`${liftedDoubtOf(this.#running)}${reason}`);
    else this.doubts.push(reason);
  };

  skip: Proof["skip"] = (reason) => {
    this.#skipped.set(reason, (this.#skipped.get(reason) ?? new Set<FindingCode>()).add(this.#running));
    return [];
  };
}
