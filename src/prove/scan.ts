import { availableParallelism } from "node:os";
import { CHECKS } from "../checks/index.js";
import { search } from "../discover/discover.js";
import type { RulesFile } from "../discover/rules-file.js";
import { pinsFileBeside } from "../discover/rules-file.js";
import type { Case } from "../model/cases.js";
import { flagsOf } from "../model/flags.js";
import type { ScanOptions } from "../model/options.js";
import { SCAN_OPTIONS } from "../model/options.js";
import { EXIT, exitStatusOf, hasError, type Problem, type Report } from "../model/report.js";
import type { RuleWaiver } from "../model/rules.js";
import { parseSize } from "../model/values.js";
import { isolationProblem } from "../run/sandbox/choice.js";
import { secretsOf } from "../secrets/secrets.js";
import { ProbeError } from "../support/errors.js";
import { exists, shown } from "../support/files.js";
import type { Host } from "../support/host.js";
import { applyBaselines, readBaselines } from "./baseline.js";
import { caseSetsOf, eventsFromCases, proveCases } from "./cases.js";
import { judge, type Result } from "./judge.js";
import type { Baselined, Results } from "./registered.js";
import { proveRegistered, reportOf, resultUnlessRun, unrun } from "./registered.js";
import { type Proving, type Registration, registrationsIn } from "./settings.js";

export const usualJobs = (): number => Math.min(3 * availableParallelism(), 16);

/** Has real agents attempt what the hooks were seen to decide. Each of `sessions` is a whole config. */
export type Review = (results: Results, sessions: Registration[][], proving: Proving) => Promise<Results>;

/** What the command and a Nix build add to a scan. */
export interface Additions {
  adapt?: Registration["adapt"];
  /** Gets a function that gives the report so far, for whoever may be interrupted. */
  onStart?(soFar: () => Report): void;
  cases?: readonly Case[];
  review?: Review;
}

/** Finds and proves every hook that folders or config files register, each isolated unless `trust` is set. */
export async function scanPaths(
  paths: readonly string[],
  options: ScanOptions,
  host: Host,
  { adapt, onStart, cases = [], review }: Additions = {},
): Promise<Report> {
  const found = search(paths, options, host);
  const { checks, only, writeBaseline, signal, onProgress } = options;
  options.sizes?.forEach(parseSize);
  const baselines = readBaselines(found, options, host);
  const findsEveryCause =
    writeBaseline || baselines.some(({ entries }) => entries.some(({ version }) => version > 1));
  const { own, borrowed } = registrationsIn(found, options, host, (settings) => ({
    ...(adapt?.(settings) ?? settings),
    findsEveryCause,
    flags: flagsOf(SCAN_OPTIONS, options),
  }));
  const chosen = own.filter(({ hook }) =>
    [hook.command, hook.origin.file, hook.event].some((text) => text.includes(only ?? "")),
  );
  const caseSets = caseSetsOf(found, paths, options, [...own, ...borrowed], chosen);
  if (options.cases && caseSets.length === 0 && !hasError(found.problems))
    throw new ProbeError(
      "--cases found no case or pin to try; `probe init` writes pins, and they need the whole project and all checks",
    );
  if (only !== undefined && chosen.length + caseSets.length === 0 && !hasError(found.problems))
    throw new ProbeError(`no hook and no case holds "${only}"; probe scan --list shows the hooks`);
  if (cases.length > 0) caseSets.push({ cases, all: [...chosen, ...borrowed] });

  const secrets = secretsOf(host);
  const configs = [...found.rulesFiles.keys()]
    .flatMap(({ file }) => [file, pinsFileBeside(file)].filter(exists))
    .map(shown);
  const isStrict = checks !== "drain" && chosen.some((one) => one.options.failOn === "warning");
  const publish = (results: Results, baselined?: Baselined): Report => {
    const report = reportOf(results, baselined);
    const ok = exitStatusOf(report) === EXIT.ok && !(isStrict && report.problems.length > 0);
    return secrets.masked({ version: 1, ok, ...report, configs: configs.length > 0 ? configs : undefined });
  };

  // A case may also run a hook that has nothing else to prove.
  const mayRun = caseSets.length > 0 ? own : chosen.filter((one) => !resultUnlessRun(one, { checks }));
  const isolate = mayRun.length > 0 && (await chooseIsolation(mayRun, options));
  if (typeof isolate === "string") {
    if (writeBaseline) throw new ProbeError(`no baseline was written: ${isolate}`);
    const unrunOf = (one: Registration): Result =>
      resultUnlessRun(one, { checks }) ?? unrun(one, { doubts: [{ kind: "no-isolation" }] });
    const problems: Problem[] = [...found.problems, { severity: "error", message: isolate }];
    // No waiver makes up for it.
    const hooks = new Map(chosen.map((one) => [one, { ...unrunOf(one), doubtWaiver: undefined }]));
    return publish({ hooks, cases: [], problems });
  }

  const jobs = options.jobs ?? usualJobs();
  const proving: Proving = { host, isolate, checks, jobs, signal, onProgress, allHooks: found.hooks };
  const finished = new Map<Registration, Result>();
  let results: Results = { hooks: finished, cases: [], problems: found.problems };
  onStart?.(() => ({
    ...publish(results, applyBaselines(baselines, results, secrets).baselined),
    ok: false,
  }));

  const ofCases = await proveCases(caseSets, proving);
  results = { ...results, cases: ofCases.cases, problems: [...found.problems, ...ofCases.problems] };
  const deciding = borrowed.filter((one) => eventsFromCases(one, ofCases.cases).decided.length > 0);
  const proven = options.cases ? [] : [...chosen, ...deciding];
  const hooks = await proveRegistered(proven, ofCases.cases, proving, (one, result) =>
    finished.set(one, result),
  );
  const ofChosen = [...hooks].filter(([one]) => chosen.includes(one));
  const sessions = sessionsOf([...own, ...borrowed]);
  const reviewed = await review?.({ ...results, hooks: new Map(ofChosen) }, sessions, proving);
  results = { ...results, ...reviewed, hooks: new Map([...hooks, ...(reviewed?.hooks ?? [])]) };

  const problems = [...results.problems];
  const isComplete = only === undefined && !options.cases;
  for (const [file, { isWhole }] of found.rulesFiles)
    if (isWhole && isComplete) problems.push(...idleEntries(file, ofChosen));
  const { baselined, stale } = applyBaselines(baselines, results, secrets, writeBaseline);
  if (isComplete && checks !== "drain") problems.push(...stale);
  const isAllSkipped = [...results.hooks.values(), ...results.cases.map(({ result }) => result)].every(
    (result) => judge(result, { baseline: baselined.get(result) }).status === "skipped",
  );
  if (isAllSkipped && !hasError(problems))
    problems.push({ severity: "error", message: "none of the hooks that were found could be proven" });
  return publish({ ...results, problems }, baselined);
}

/** Each project's hooks, with the user's own. */
function sessionsOf(all: Registration[]): Registration[][] {
  const projects = new Set(all.flatMap(({ hook, absent }) => (absent === undefined && hook.project) || []));
  if (projects.size === 0) return [all];
  return [...projects].map((project) => all.filter(({ hook }) => (hook.project ?? project) === project));
}

/** Whether to isolate, or why nothing may run. */
export async function chooseIsolation(
  all: readonly Registration[],
  { trust, confirm }: ScanOptions,
): Promise<boolean | string> {
  if (trust === true) return false;
  const problem = await isolationProblem();
  if (problem === undefined) return true;
  // A variable can change what a command does, so whoever answers must see those from hookproof.json too.
  const hooks = all.map(({ hook, options: { env, envCases = [] } }) => ({
    ...hook,
    env: Object.assign({}, ...envCases, env),
  }));
  if ((await confirm?.(hooks, problem)) === true) return false;
  return `no hook was run, as they cannot be isolated: ${problem}. Read the commands, and run them with --trust`;
}

/** The entries of a hookproof.json that did nothing, in a scan of all the hooks that it is for. */
function idleEntries(config: RulesFile, hooks: readonly [Registration, Result][]): Problem[] {
  const { file, rules, waivers } = config;
  const problems: Problem[] = [];
  const report = (line: number, message: string, severity: Problem["severity"] = "warning"): void =>
    void problems.push({ severity, message, file: shown(file), line });
  const running = hooks.filter(
    ([{ hook }, result]) => hook.skipped === undefined || judge(result).status !== "skipped",
  );
  for (const rule of rules.filter(
    (rule) =>
      (hooks.length > 0 || rule.deny || rule.ask) && !running.some(([one]) => one.rules.includes(rule)),
  )) {
    const idle = "no hook that runs matches this entry";
    // Otherwise removing a guard would be a way to pass.
    if (rule.deny?.length) report(rule.line, `${idle}, so nothing denies its events`, "error");
    else if (rule.ask?.length) report(rule.line, `${idle}, so nothing asks about its events`, "error");
    else report(rule.line, idle);
  }
  for (const waiver of waivers) {
    const matched = hooks.filter(([one]) => one.waivers.includes(waiver));
    if (matched.length === 0) report(waiver.line, "this waiver matches no hook");
    else if (!matched.some(([, result]) => mayNeed(result, waiver)))
      report(waiver.line, `this waiver matches nothing: no hook of it has ${waiver.code}`);
  }
  return problems;
}

function mayNeed(result: Result, { code }: RuleWaiver): boolean {
  const { status, reason } = judge(result);
  if (status === "not-proven" || reason?.kind === "waiver") return true;
  if (code === "not-proven" || code === "not-run") return false;
  const { checks, findings, toleratedDoubts = [] } = result;
  return (
    (checks === "drain" && !CHECKS[code].drain) ||
    [...findings, ...toleratedDoubts].some((one) => one.code === code)
  );
}
