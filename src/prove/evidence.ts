import { CHECKS } from "../checks/index.js";
import { type Settings, tolerates } from "../checks/proof.js";
import { doorsOf, isHarmless } from "../checks/shared/candidates.js";
import { holdsBack, whyNotFired } from "../checks/shared/firing.js";
import { explorationOf, phraseOf } from "../checks/shared/triggers.js";
import type { FindingCode } from "../model/names.generated.js";
import type { StdinKind } from "../model/report.js";
import { isTrigger, type ScenarioEvent, unpadded } from "../model/scenario.js";
import type { Runner } from "../run/runner.js";
import type { Trial } from "../run/trial.js";
import { ProbeError } from "../support/errors.js";
import { counted } from "../support/numbers.js";
import { type CodedFault, Engine } from "./engine.js";

/** All that was seen of one hook. */
export interface Evidence {
  faults: CodedFault[];
  /** Those that the report lists. */
  trials: Trial[];
  notes: Set<string>;
  /** What it did with guessed events. */
  seen: string[];
  /** Why it has no pass, even without a fault. */
  doubts: string[];
}

/** What can differ on another way through a hook that has read its event. */
const TRIGGER_CHECKS: readonly FindingCode[] = [
  "hang",
  "crashes",
  "cannot-block",
  "bad-output",
  "size-sensitive",
  "content-sensitive",
  "folder-sensitive",
  "unquoted-path",
];
/** As it is, with a few more lines, and long enough for a pipe inside the hook to break every time. */
const TRIGGER_SIZES = [0, 1000, 250_000];

/** Runs the checks on each of the hook's events, and on those that it is found to react to. */
export async function gatherEvidence(
  settings: Settings,
  runner: Runner,
  source: readonly string[],
): Promise<Evidence> {
  const evidence: Evidence = {
    faults: [],
    trials: [],
    notes: runner.notes,
    seen: [],
    doubts: [...settings.doubts],
  };
  const newsOf = (engine: Engine): CodedFault[] =>
    engine.causes().filter((fault) => isNews(fault, evidence.faults));
  let worksOnSocket = false;

  const prove = async (event: ScenarioEvent, change: Partial<Settings>): Promise<Engine> => {
    const on = (stdin: StdinKind): Promise<Engine> =>
      checked(new Engine({ ...settings, ...change }, runner, source, unpadded(event, stdin)));
    // A pipe beside the caller's socket only tells whether the socket is to blame, so it waits for a fault.
    let engine = worksOnSocket ? await on("socket") : undefined;
    if (engine === undefined || (!event.guessed && engine.doubts.length + newsOf(engine).length > 0))
      engine = await on("pipe");
    const news = newsOf(engine);
    const isOutdone = ({ code, severity }: CodedFault): boolean =>
      (CHECKS[code].isOfConfig || isTrigger(event)) &&
      severity === "warning" &&
      news.some((fault) => fault.code === code && fault.severity === "error");
    evidence.faults = [...evidence.faults.filter((fault) => !isOutdone(fault)), ...news];
    evidence.trials.push(...engine.trials);
    evidence.doubts.push(...engine.doubts);
    evidence.seen.push(...engine.seen);
    const { checks, only } = engine.settings;
    worksOnSocket ||=
      settings.caller.stdin === "socket" &&
      checks === "all" &&
      only === undefined &&
      !engine.found("socket-stdin");
    return engine;
  };

  const [first, ...others] = settings.events;
  const ordinary = await prove(first, {});
  for (const event of settings.events) {
    const why = event.expect && settings.only === undefined ? whyNotFired(settings, event) : undefined;
    if (why && holdsBack(event.expect) && tolerates(settings, "never-runs"))
      evidence.doubts.push(`it must ${event.expect} an event for which it is not run: ${why}`);
    // A hook that never runs or never ends decides nothing.
    if (ordinary.fails("cannot-start") || ordinary.fails("hang")) return evidence;
    if (!others.includes(event)) continue;
    if (why && !holdsBack(event.expect))
      runner.notes.add(`an event that it must allow does not reach it: ${why}`);
    else if (event.decided)
      await prove(event, {
        checks: "all",
        only: TRIGGER_CHECKS,
        sizes: [...new Set([0, 1000, ...settings.sizes])].sort((a, b) => a - b),
      });
    else await prove(event, { checks: "all", only: why ? ["never-runs"] : undefined });
  }

  if (settings.only !== undefined || settings.checks === "drain" || doorsOf(settings).length === 0)
    return evidence;
  if (!settings.explores) {
    runner.notes.add(
      `no guessed events were sent${settings.sourceHints ? ": they need a sandbox, or --explore" : ""}`,
    );
    return evidence;
  }
  const { triggers, tried } = await explorationOf(ordinary);
  const sizes = settings.sizesChosen
    ? TRIGGER_SIZES.filter((bytes) => bytes <= Math.max(...settings.sizes))
    : TRIGGER_SIZES;
  for (const { scenario } of triggers) await prove(scenario.event, { only: TRIGGER_CHECKS, sizes });
  const answered = triggers.find(({ scenario }) => !isHarmless(scenario.event));
  if (evidence.seen.length === 0 && tried > 0) {
    evidence.seen.push(
      answered === undefined
        ? `never reacted to any of ${counted(tried, "event")}; add a case`
        : `reacted to ${phraseOf(answered.scenario.event)}`,
    );
  }
  return evidence;
}

async function checked(engine: Engine): Promise<Engine> {
  try {
    await engine.runChecks();
  } catch (error) {
    // What the other events have shown still stands.
    if (engine.isOrdinary || !(error instanceof ProbeError) || engine.settings.signal?.aborted) throw error;
    if (!engine.base.event.guessed) engine.doubts.push(error.message);
  }
  return engine;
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
