import { CHECKS } from "../checks/index.js";
import { explorationOf } from "../explore/explore.js";
import { pinnablesOf } from "../explore/pinnable.js";
import { rulesOf } from "../explore/rules.js";
import { isMatched, seedsOf } from "../explore/seeds.js";
import { baselineOf } from "../explore/sizes.js";
import { adviceOn } from "../model/advice.js";
import type { Pinnable } from "../model/pins.js";
import type { ToleratedDoubt } from "../model/reason.js";
import type { RuleRecord, StdinKind, Trigger } from "../model/report.js";
import { isTrigger, type ScenarioEvent, unpadded } from "../model/scenario.js";
import { holdsBack } from "../model/values.js";
import type { Tracer } from "../observe/tracer.js";
import { whyNotFired } from "../run/firing.js";
import type { Runner } from "../run/runner.js";
import { type Settings, type Trial, tolerates } from "../run/trial.js";
import { bothOf, inParallel } from "../support/tasks.js";
import { causesOf } from "./causes.js";
import { type CodedFault, Engine } from "./engine.js";
import { accountOf, proveTriggers, TRIGGER_CHECKS, triggersIn } from "./exploring.js";
import { doubtOfGuard } from "./unseen-guard.js";

/** All that was seen of one hook. */
export interface Evidence {
  faults: CodedFault[];
  /** Those that the report lists. */
  trials: Trial[];
  notes: Set<string>;
  /** What it did with guessed events. */
  seen: string[];
  advice: string[];
  triggers?: Trigger[];
  rules?: RuleRecord[];
  pinnables?: Pinnable[];
  /** Why it has no pass, even without a fault. */
  doubts: string[];
  toleratedDoubts: ToleratedDoubt[];
}

/** Runs the checks on each of the hook's events, and on those that it is found to react to. */
export async function gatherEvidence(settings: Settings, runner: Runner, tracer?: Tracer): Promise<Evidence> {
  const evidence: Evidence = {
    faults: [],
    trials: [],
    notes: runner.notes,
    seen: [],
    advice: [],
    doubts: [...settings.doubts],
    toleratedDoubts: [],
  };
  const newsOf = (engine: Engine): CodedFault[] =>
    engine.causes().filter((fault) => isNews(fault, evidence.faults));
  const take = (engine: Engine): void => {
    const news = newsOf(engine);
    const isOutdone = ({ code, severity }: CodedFault): boolean =>
      (CHECKS[code].isOfConfig || isTrigger(engine.base.event)) &&
      severity === "warning" &&
      news.some((fault) => fault.code === code && fault.severity === "error");
    evidence.faults = [...evidence.faults.filter((fault) => !isOutdone(fault)), ...news];
    evidence.trials.push(...engine.trials);
    evidence.doubts.push(...engine.doubts);
    evidence.advice.push(...engine.advice);
  };

  const [first, ...others] = settings.events;
  const ordinary = new Engine(settings, runner, tracer, unpadded(first, "pipe"), evidence.toleratedDoubts);
  await baselineOf(ordinary);
  // A trace may show further scripts, which the checks must know from the start.
  const explored = () => explorationOf(ordinary);
  const [, triggered] = await bothOf(
    settings.width,
    () => bothOf(settings.width, explored, () => ordinary.runAhead()).then(() => ordinary.checked()),
    () => explored().then(() => proveTriggers(ordinary)),
  );
  take(ordinary);
  const hasAllChecks = settings.checks === "all" && settings.only === undefined;
  const stdin =
    settings.caller.stdin === "socket" && hasAllChecks && !ordinary.found("socket-stdin") ? "socket" : "pipe";
  const engines: Engine[] = [];
  const check = (event: ScenarioEvent, kind: StdinKind, change: Partial<Settings>): Promise<Engine> =>
    ordinary.beside(unpadded(event, kind), change).checked();
  // A hook that never runs or never ends decides nothing.
  const isStuck = ordinary.fails("cannot-start") || ordinary.fails("hang");
  const sizes = [...new Set([0, 1000, ...settings.sizes])].sort((a, b) => a - b);
  const changes = new Map<ScenarioEvent, Partial<Settings>>();
  for (const event of settings.events) {
    const why = event.expect && settings.only === undefined ? whyNotFired(settings, event) : undefined;
    if (why && holdsBack(event.expect) && tolerates(settings, "never-runs"))
      evidence.doubts.push(`it must ${event.expect} an event for which it is not run: ${why}`);
    if (isStuck) {
      if (settings.events.some(({ expect, decided }) => expect && !decided))
        evidence.doubts.push("its expected decisions were not judged");
      return evidence;
    }
    if (!others.includes(event)) continue;
    if (why && !holdsBack(event.expect))
      runner.notes.add(`an event that it must allow does not reach it: ${why}`);
    else if (event.decided) changes.set(event, { checks: "all", only: TRIGGER_CHECKS, sizes });
    else changes.set(event, { checks: "all", only: why ? ["never-runs"] : undefined });
  }
  const firsts = await inParallel([...changes], settings.width, ([event, change]) =>
    check(event, stdin, change),
  );
  for (const [index, [event, change]] of [...changes].entries()) {
    let engine = firsts[index] as Engine;
    // A pipe beside the caller's socket only tells whether the socket is to blame, so it waits for a fault.
    if (stdin === "socket" && engine.doubts.length + newsOf(engine).length > 0)
      engine = await check(event, "pipe", change);
    engines.push(engine);
    take(engine);
  }

  const isAgent = settings.caller.catalog !== undefined && settings.caller.name !== "generic";
  const takesAction = (seed: ScenarioEvent) => seed.action && isMatched(settings, seed);
  if (hasAllChecks && !settings.mayGuess && isAgent && seedsOf(settings).some(takesAction))
    runner.notes.add(
      `no guessed events were sent${settings.sourceHints ? `: they need ${adviceOn("sandbox", settings)}` : ""}`,
    );
  // Where the socket is to blame, it would be blamed again under other names.
  const guessed = ordinary.fails("socket-stdin") ? [] : triggered;
  guessed.forEach(take);
  const doubt = await doubtOfGuard(ordinary, [...engines, ...guessed], evidence.faults);
  if (doubt !== undefined) evidence.doubts.push(doubt);
  for (const fault of settings.findsEveryCause ? evidence.faults : [])
    fault.causes = await causesOf(fault, ordinary, guessed);
  const dead = evidence.faults.filter(({ code }) => code === "dead-rule");
  return {
    ...evidence,
    seen: await accountOf(ordinary, [...engines, ...guessed]),
    triggers: await triggersIn(ordinary, guessed),
    rules: await rulesOf(ordinary, dead),
    pinnables: settings.keepsPinnables ? await pinnablesOf(ordinary) : undefined,
  };
}

/** Each wrong decision and each dead rule is a finding of its own. Any other fault is told for the first event that shows it. */
function isNews({ code, severity, consequence }: CodedFault, earlier: readonly CodedFault[]): boolean {
  if (code === "wrong-decision" || code === "dead-rule") return true;
  return !earlier
    .filter((fault) => fault.code === code && [severity, "error"].includes(fault.severity))
    .some((fault) => fault.consequence !== "none" || consequence === "none");
}
