import { CHECKS } from "../checks/index.js";
import { whyUndecided } from "../checks/wrong-decision.js";
import { phraseOf, quotedCode } from "../describe/phrases.js";
import { scenarioOf } from "../explore/proof.js";
import type { Target } from "../hook/target.js";
import { type Hook, targetOf, underGit } from "../hook/target.js";
import { flagsOf } from "../model/flags.js";
import type { FindingCode } from "../model/names.generated.js";
import type { ProbeOptions } from "../model/options.js";
import { PROBE_OPTIONS } from "../model/options.js";
import { inWords, type Reason } from "../model/reason.js";
import type { Finding, HookReport, Report } from "../model/report.js";
import type { TracedLine } from "../model/run-report.js";
import { inPlainWorld, isDelayed } from "../model/scenario.js";
import type { Trace } from "../model/trace.js";
import { type Location, lineKey, stepsOf } from "../model/trace.js";
import { check } from "../model/validate.js";
import { missingProgramsIn } from "../observe/missing-programs.js";
import { sourcesOf } from "../observe/setup.js";
import { Tracer } from "../observe/tracer.js";
import { reasonText } from "../report/reasons.js";
import { runControl } from "../run/control.js";
import { LimitError } from "../run/driver/limits.js";
import { Runner } from "../run/runner.js";
import type { MissingResource } from "../run/sandbox/missing-resource.js";
import { noteSecrets } from "../run/secrets.js";
import { leftUnread, recordOf, type Settings, searchPathOf, type Trial } from "../run/trial.js";
import { secretsOf } from "../secrets/secrets.js";
import { isSameLine } from "../source/script.js";
import { checkedFolder } from "../support/files.js";
import type { Host } from "../support/host.js";
import { remembered } from "../support/maps.js";
import type { CodedFault } from "./engine.js";
import { type Evidence, gatherEvidence } from "./evidence.js";
import { findingOf, shownPlace, sourceAt } from "./findings.js";
import { hookReportOf, type Result } from "./judge.js";
import { settingsOf } from "./settings.js";

/** Proves a hook as the user names it. */
export async function probeHook(
  hook: Hook,
  options: ProbeOptions,
  host: Host,
  adapt: (settings: Settings) => Settings = (settings) => settings,
): Promise<Report> {
  check("probe", options);
  const project = options.cwd === undefined ? undefined : checkedFolder(options.cwd);
  const named = targetOf(hook, project, searchPathOf({ env: options.env, host }));
  const target = options.caller === "git" ? underGit(named) : named;
  const report = await proveHook(
    adapt({ ...(await settingsOf(target, options, host)), flags: flagsOf(PROBE_OPTIONS, options) }),
  );
  return secretsOf(host).masked({ version: 1, ok: report.ok, hooks: [report] });
}

export async function proveHook(settings: Settings): Promise<HookReport> {
  return hookReportOf(await checkHook(settings));
}

/** Runs every check on one hook. Many hooks may share one `control`. */
export async function checkHook(settings: Settings, control = runControl(settings)): Promise<Result> {
  // It is awaited once the trials have ended.
  control.catch(() => {});
  // A failed control explains any other failure, so it is thrown in that one's place.
  const weighed = await runTrials(settings).finally(() => control);
  const { target, caller, wiring, checks, isolate, interpreter, failOn } = settings;
  return {
    command: target.command,
    checks,
    ...(caller.name !== "generic" && { caller: caller.name, event: wiring.event }),
    matcher: wiring.matcher,
    origin: target.origin,
    isolated: isolate || undefined,
    interpreter,
    ...(settings.front === "nix" && settings.timeoutChosen && { timeout: settings.timeoutMs / 1000 }),
    control: await control,
    failOn,
    ...weighed,
  };
}

/** Actions that are sent side by side share a hook's sandbox, which takes longer to plan than to enter. */
const inUse = new Map<Target, { prepared: ReturnType<typeof prepare>; users: number }>();

/** Sends a hook its first event once, as its caller would. `lack` is why the run says nothing of the hook. */
export async function runOnce(settings: Settings): Promise<{ trial: Trial; lack?: string }> {
  const shared = remembered(inUse, settings.target, () => ({ prepared: prepare(settings), users: 0 }));
  shared.users++;
  const { runner, missingResourceIn } = await shared.prepared;
  const trial = await runner.run(scenarioOf(settings, settings.events[0])).finally(() => {
    if (--shared.users === 0 && inUse.delete(settings.target)) return runner.tidy();
  });
  const programs = programsLacking(trial, settings);
  if (programs.length > 0) return { trial, lack: reasonText({ kind: "missing-programs", programs }) };
  if (trial.denial !== undefined) return { trial, lack: trial.denial };
  const missing = missingResourceIn(trial);
  return { trial, lack: missing?.isEssential || trial.exitStatus !== 0 ? missing?.reason : undefined };
}

/** What a hook does for its first event, in a run of its own. */
export async function traceOf(settings: Settings): Promise<Trace> {
  const { runner, tracer } = await prepare(settings);
  return (await tracer.trace(scenarioOf(settings, settings.events[0])).finally(() => runner.tidy())).trace;
}

/** The lines that it runs there. */
export async function traceOnce(settings: Settings): Promise<TracedLine[]> {
  const trace = await traceOf(settings);
  const all = stepsOf(trace, "ran").map(({ at }) => at);
  const own = all.some(({ file }) => file !== "") ? all.filter(({ file }) => file !== "") : all;
  return own
    .filter((at, index) => index === 0 || lineKey(at) !== lineKey(own[index - 1] as Location))
    .flatMap((place) => {
      const { at, source = "" } = sourceAt(place, settings);
      const tests = stepsOf(trace, "compared").filter(
        (one) => one.subject !== undefined && isSameLine(one.at, place),
      );
      const { subject, pattern = "", result } = tests.find((one) => one.result) ?? tests.at(-1) ?? {};
      const compared =
        subject === undefined
          ? undefined
          : `${quotedCode(subject)} ${result ? "fits" : "does not fit"} ${quotedCode(pattern)}`;
      return at === undefined ? [] : { ...at, text: source, compared };
    });
}

async function runTrials(settings: Settings): Promise<Omit<Result, "command">> {
  const { runner, tracer, missingResourceIn } = await prepare(settings);
  try {
    const evidence = await gatherEvidence(settings, runner, settings.sourceHints ? tracer : undefined);
    return await weighEvidence(evidence, settings, missingResourceIn);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return { doubts: [inWords(error.message)], findings: [], trials: [], notes: [] };
  } finally {
    await runner.tidy();
  }
}

async function prepare(settings: Settings) {
  const { sourceHints, isolate } = settings;
  const sources = sourceHints || isolate ? sourcesOf(settings) : [];
  noteSecrets(settings, sources);
  const runner = new Runner(settings, sources);
  const sandbox = isolate ? await runner.sandbox() : undefined;
  // Values from a file that the sandbox hides must not reach the hook as guesses.
  const tracer = new Tracer(settings, runner, (path) => sandbox?.shows(path) !== false);
  return { runner, tracer, missingResourceIn: (trial: Trial) => sandbox?.missingResourceIn(trial) };
}

// Parts the faults that are the hook's own from those of a sandbox, or of a machine that lacks a program.

type MissingResourceIn = (trial: Trial) => MissingResource | undefined;

/** What a sound hook may show when something that it needs is taken away. */
const EXCUSABLE: readonly FindingCode[] = [
  "cannot-start",
  "hang",
  "unread-stdin",
  "wrong-decision",
  "bad-output",
  "crashes",
  "cannot-block",
];

/** The hook's own faults become findings, and the others doubts. */
async function weighEvidence(
  evidence: Evidence,
  settings: Settings,
  missingResourceIn: MissingResourceIn,
): Promise<Omit<Result, "command">> {
  const { faults, trials, seen, advice, triggers = [], rules = [], pinnables, toleratedDoubts } = evidence;
  const plain = trials.filter(({ scenario }) => inPlainWorld(scenario) && !scenario.guessed);
  const findings: Finding[] = [];
  // Proofs that run side by side add theirs in no fixed order.
  const notes = [...new Set([...evidence.notes, ...toleratedDoubts.map(reasonText)])].sort();
  const programs = new Set<string>();
  const denial = plain.find((trial) => trial.denial)?.denial;
  const lacks: string[] = denial === undefined ? [] : [denial];
  for (const fault of faults) {
    const { code, severity, trial } = fault;
    const { event } = trial.scenario;
    const missing = severity === "error" && EXCUSABLE.includes(code) ? programsLacking(trial, settings) : [];
    const excuse = excuseOf(fault, plain, missingResourceIn);
    const forbidden = CHECKS[code].isOfConfig || severity === "waived" ? undefined : (denial ?? trial.denial);
    if (forbidden !== undefined) lacks.push(forbidden);
    else if (missing.length > 0) for (const program of missing) programs.add(program);
    else if (excuse === undefined) findings.push(await findingOf(fault, settings));
    // What a guess runs into in a sandbox takes nothing from the proof of the hook's own events.
    else if (event.guessed)
      notes.push(`${phraseOf(event)} could not be judged in isolation: ${excuse.reason}`);
    else lacks.push(excuse.reason);
  }
  // A script that reads its event and then fails to start its package shows no fault, and proves nothing.
  const uncached = trials.find(({ uncached, scenario }) => uncached && inPlainWorld(scenario))?.uncached;
  if (settings.isolate && uncached !== undefined) lacks.push(`it needs ${uncached}`);

  const doubts: Reason[] = [
    ...(programs.size > 0 ? [{ kind: "missing-programs" as const, programs: [...programs].sort() }] : []),
    ...lacks.map((lack): Reason => ({ kind: "sandbox", lack })),
    ...evidence.doubts.concat(whyUndecided(trials, settings) ?? []).map(inWords),
  ];
  const unrun = doubts.length === 0 && plain.map(missingResourceIn).find(Boolean);
  if (unrun) notes.push(`part of the hook did not run in isolation: ${unrun.reason}`);
  const times = plain
    .filter(({ scenario, timedOut }) => scenario.delivery.pacing === "ready" && !timedOut)
    .map(({ ownMs }) => ownMs);
  return {
    ...(times.length > 0 && { ms: Math.round(Math.min(...times)) }),
    ...(seen.length > 0 && { seen }),
    ...(advice.length > 0 && { advice: [...new Set(advice)] }),
    ...(triggers.length > 0 && { triggers }),
    ...(rules.length > 0 && {
      rules: rules.map((rule) => ({ ...rule, at: shownPlace(rule.at, settings) ?? rule.at })),
    }),
    findings,
    trials: trials.map(recordOf),
    notes,
    doubts,
    toleratedDoubts,
    pinnables,
  };
}

/** What this machine lacks is no fault of a project's hook: whoever works on the project may well have it. */
const programsLacking = (trial: Trial, settings: Settings): string[] =>
  settings.mayLackPrograms ? missingProgramsIn(trial, settings) : [];

function excuseOf(
  { code, severity, trial }: CodedFault,
  plain: readonly Trial[],
  missingResourceIn: MissingResourceIn,
): MissingResource | undefined {
  const { event } = trial.scenario;
  // A refusal's own words may be those of a missing network or socket.
  if (event.guessed)
    return code === "cannot-block" && severity === "error" ? undefined : missingResourceIn(trial);
  if (severity === "waived" || !EXCUSABLE.includes(code)) return undefined;
  const own = plain.filter(
    ({ scenario }) => scenario.event === event && scenario.delivery.stdin === "pipe" && !isDelayed(scenario),
  );
  const missing = own.map(missingResourceIn).find(Boolean);
  // Offline or not, a hook that ends as though all were well should have read its event.
  const isItsOwn =
    code === "unread-stdin" &&
    !own.some((one) => leftUnread(one) && (missing?.isEssential || one.exitStatus !== 0));
  return isItsOwn ? undefined : missing;
}
