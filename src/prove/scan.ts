import { availableParallelism } from "node:os";
import { search } from "../discover/discover.js";
import type { FoundHook } from "../model/discovery.js";
import type { ScanOptions } from "../model/options.js";
import type { HookReport, Problem, Report } from "../model/report.js";
import { scanStatus } from "../model/status.js";
import { check } from "../model/validate.js";
import { isolationProblem } from "../run/sandbox/available.js";
import { inParallel } from "../support/pool.js";
import { controlFor } from "./hook.js";
import { idleEntries, type Outcome, wishesFor } from "./idle-rules.js";
import { optionsFor, proveFound, unrun } from "./registered.js";
import { type ProbeOptions, settingsOf } from "./settings.js";

export type { ScanOptions };

interface Task extends Outcome {
  hook: FoundHook;
}

const AMPLE_SECONDS = 10;

/**
 * Finds and proves every hook that folders or config files register, each isolated unless `trust`
 * is set. Gives the report that `probe scan --format json` prints. A broken file is among its
 * `problems`; wrong options and a failed control reject with a ProbeError.
 */
export async function scan(paths: readonly string[] = [], options: ScanOptions = {}): Promise<Report> {
  check("scan", options);
  const { checks, sizes, timeout, env, sourceHints, signal } = options;
  const flags: ProbeOptions = { checks, sizes, timeout, env, sourceHints, signal };
  const jobs = options.jobs ?? Math.min(3 * availableParallelism(), 16);
  await settingsOf(flags);

  const { hooks, problems, configOf, configs } = await search(paths, options);
  const tasks = hooks.map((hook): Task => {
    const { skipped, refused = "it was not run" } = hook;
    const wishes = wishesFor(hook, configOf.get(hook));
    const mustDecide =
      checks !== "drain" && wishes.rules.some(({ deny, allow }) => deny?.length || allow?.length);
    const report = unrun(
      hook,
      skipped === undefined || mustDecide ? "not-proven" : "skipped",
      skipped ?? refused,
    );
    return { hook, wishes, report };
  });
  const runnable = tasks.filter(({ hook }) => hook.skipped === undefined && hook.refused === undefined);
  const isolate = runnable.length > 0 && (await chooseIsolation(runnable, flags, options));
  if (typeof isolate === "object") problems.push(isolate);
  else {
    await proveAll(runnable, { ...flags, isolate }, jobs, options.onProgress);
    tasks.forEach(excuse);
    for (const [config, whole] of configs) problems.push(...idleEntries(config, tasks, whole));
  }

  const reports = tasks.map(({ report }) => report);
  const ran = reports.some(({ status }) => status === "passed" || status === "failed");
  if (!ran && !problems.some(({ severity }) => severity === "error")) {
    problems.push({ severity: "error", message: "none of the hooks that were found could be proven" });
  }
  return { version: 1, ok: scanStatus({ hooks: reports, problems }) === 0, hooks: reports, problems };
}

/** Whether to isolate, or why nothing may run. */
async function chooseIsolation(
  tasks: readonly Task[],
  flags: ProbeOptions,
  { trust, confirm }: ScanOptions,
): Promise<boolean | Problem> {
  if (trust === true) return false;
  const problem = await isolationProblem();
  if (problem === undefined) return true;
  // A variable can change what a command does, so whoever answers must see those from hookproof.json too.
  const hooks = tasks.map(({ hook, wishes }) => {
    const { env, envCases = [] } = optionsFor(hook, wishes, flags);
    return { ...hook, env: Object.assign({}, ...envCases, env) };
  });
  if ((await confirm?.(hooks, problem)) === true) return false;
  for (const task of tasks) task.report.reason = "it was not run, for lack of isolation";
  return {
    severity: "error",
    message: `no hook was run, as they cannot be isolated: ${problem}. Read the commands, and run them with --trust`,
  };
}

async function proveAll(
  tasks: readonly Task[],
  flags: ProbeOptions,
  jobs: number,
  onProgress: ScanOptions["onProgress"],
): Promise<void> {
  if (tasks.length === 0) return;
  let done = 0;
  onProgress?.(done, tasks.length);
  const control = controlFor(await settingsOf(flags));
  await control;
  const run = ({ hook, wishes }: Task): Promise<HookReport> => proveFound(hook, wishes, flags, control);
  const lanes = flags.isolate ? tasks.map((task) => [task]) : lanesByCommand(tasks);
  await inParallel(lanes, jobs, async (lane) => {
    for (const task of lane) {
      task.report = await run(task);
      onProgress?.(++done, tasks.length);
    }
  });
  if (jobs === 1 || lanes.length === 1) return;
  for (const task of tasks) if (mayHaveBeenSlowed(task, flags)) task.report = await run(task);
}

/** It ran out of time, and the scan's own load could be why: its timeout is tight, or it ends on other trials. */
function mayHaveBeenSlowed({ hook, wishes, report }: Task, flags: ProbeOptions): boolean {
  const ended = report.trials.map(({ exitStatus }) => exitStatus !== null);
  if (report.ok || !ended.includes(false)) return false;
  const { timeout = AMPLE_SECONDS } = optionsFor(hook, wishes, flags);
  return timeout < AMPLE_SECONDS || ended.includes(true);
}

/** Without isolation, two runs of one command could meet in a lock or a fixed path. */
function lanesByCommand(tasks: readonly Task[]): Task[][] {
  const lanes = new Map<string, Task[]>();
  for (const task of tasks) {
    const lane = lanes.get(task.hook.command) ?? [];
    lanes.set(task.hook.command, lane);
    lane.push(task);
  }
  return [...lanes.values()];
}

/** A hook that a waiver lets go unproven is no pass, and counts as skipped. */
function excuse(task: Task): void {
  if (task.report.status !== "not-proven") return;
  task.excuse = task.wishes.waivers.find(({ code }) => code === "not-proven");
  if (task.excuse === undefined) return;
  const reason = `waived: ${task.excuse.reason} (not proven: ${task.report.reason})`;
  task.report = { ...task.report, ok: true, status: "skipped", reason };
}
