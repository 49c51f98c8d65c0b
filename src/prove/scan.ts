import { availableParallelism } from "node:os";
import { search } from "../discover/discover.js";
import type { ProbeOptions, ScanOptions } from "../model/options.js";
import type { HookReport, Problem, Report } from "../model/report.js";
import { rulesFor } from "../model/rules.js";
import { parseSize } from "../model/size.js";
import { exitStatusOf, hasError } from "../model/status.js";
import { isolationProblem } from "../run/sandbox/available.js";
import type { Host } from "../support/host.js";
import { idleEntries } from "./idle-rules.js";
import { isForOtherMachines } from "./lacking.js";
import { optionsFor, proveRegistered, type Registration, reportUnlessRun, unrun } from "./registered.js";

const JOBS = { perCore: 3, most: 16 };

/** Finds and proves every hook that folders or config files register, each isolated unless `trust` is set. */
export async function scanPaths(paths: readonly string[], options: ScanOptions, host: Host): Promise<Report> {
  const { hooks, problems, rulesOf, rulesFiles } = search(paths, options, host);
  const { checks, sizes, timeout, env, sourceHints, signal, onProgress } = options;
  sizes?.forEach(parseSize);
  const flags: ProbeOptions = { checks, sizes, timeout, env, sourceHints, signal };
  const jobs = options.jobs ?? Math.min(JOBS.perCore * availableParallelism(), JOBS.most);
  const all = hooks.map(
    (hook): Registration => ({
      hook,
      ...rulesFor(hook, rulesOf.get(hook)),
      adapt: (settings) => ({
        ...settings,
        mayLackPrograms: !options.user && isForOtherMachines(hook, host),
      }),
    }),
  );

  const runnable = all.filter((one) => reportUnlessRun(one, flags) === undefined);
  const isolate = runnable.length > 0 && (await chooseIsolation(runnable, flags, options));
  let reports: HookReport[];
  if (typeof isolate === "object") {
    problems.push(isolate);
    reports = all.map(
      (one) =>
        reportUnlessRun(one, flags) ?? unrun(one.hook, "not-proven", "it was not run, for lack of isolation"),
    );
  } else {
    reports = await proveRegistered(all, { flags: { ...flags, isolate }, host, jobs, onProgress });
    const outcomes = all.map((one, index) => ({ ...one, report: reports[index] as HookReport }));
    for (const [file, whole] of rulesFiles) problems.push(...idleEntries(file, outcomes, whole));
  }

  const ran = reports.some(({ status }) => status === "passed" || status === "failed");
  if (!ran && !hasError(problems))
    problems.push({ severity: "error", message: "none of the hooks that were found could be proven" });
  return { version: 1, ok: exitStatusOf({ hooks: reports, problems }) === 0, hooks: reports, problems };
}

/** Whether to isolate, or why nothing may run. */
async function chooseIsolation(
  all: readonly Registration[],
  flags: ProbeOptions,
  { trust, confirm }: ScanOptions,
): Promise<boolean | Problem> {
  if (trust === true) return false;
  const problem = await isolationProblem();
  if (problem === undefined) return true;
  // A variable can change what a command does, so whoever answers must see those from hookproof.json too.
  const hooks = all.map((one) => {
    const { env, envCases = [] } = optionsFor(one, flags);
    return { ...one.hook, env: Object.assign({}, ...envCases, env) };
  });
  if ((await confirm?.(hooks, problem)) === true) return false;
  return {
    severity: "error",
    message: `no hook was run, as they cannot be isolated: ${problem}. Read the commands, and run them with --trust`,
  };
}
