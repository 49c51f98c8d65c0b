// The builder of the Nix library's derivations which need Node. It is no public command.
// usage: nix-build TASK JOB_FILE OUTPUT [HOOK]

import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import type { ProbeOptions } from "../model/options.js";
import { EXIT, hasError, type Problem, type Report } from "../model/report.js";
import type { CommandsJob } from "../nix/build/commands-resolved.js";
import { resolveCommands } from "../nix/build/commands-resolved.js";
import type { ApprovalJob } from "../nix/build/config/approvals.js";
import { keepApproved, unapprovedIn } from "../nix/build/config/approvals.js";
import { surveyConfigs } from "../nix/build/config/find.js";
import type { ConfigJob } from "../nix/build/config/job.js";
import { Layout, textAs } from "../nix/build/config/layout.js";
import { proveJob } from "../nix/build/config/prove.js";
import type { Arguments } from "../nix/build/cures.js";
import { logOf } from "../nix/build/log.js";
import { Mirror } from "../nix/build/mirror.js";
import { type ProjectJob, scanProject, stageProject } from "../nix/build/project.js";
import type { ListJob } from "../nix/build/verdicts.js";
import { listOfVerdicts, logOfRefusals, missedFilesIn } from "../nix/build/verdicts.js";
import { probeHook } from "../prove/hook.js";
import { formatProblem } from "../report/parts.js";
import { receiptOf } from "../report/receipt.js";
import { painter } from "../report/terminal.js";
import { BusyError, tooBusy } from "../run/driver/stopwatch.js";
import type { Settings } from "../run/trial.js";
import { isInNixSandbox } from "../run/trial.js";
import { ProbeError } from "../support/errors.js";
import { thisHost } from "../support/host.js";
import { withTexts } from "../support/json.js";
import { environmentOf, printableJson } from "../support/text.js";
import { rebuiltInSandbox } from "./enclose.js";
import { complain } from "./process.js";

interface CheckJob {
  args: string[];
  options: Omit<ProbeOptions, "envCases"> & { envCases?: string[] };
  searchPath: string;
  standIns: string[];
  /** Also under the drain checks. */
  opensGates: boolean;
  prefix: string;
}

const [task = "", jobFile = "", output = "", given = ""] = process.argv.slice(2);
/** A refusal is then written down in place of the receipt, for a later build to tell with all the others. */
const defersRefusal = Boolean(process.env.defersRefusal);

/** Each says whether the build may go on. */
const TASKS: Readonly<Record<string, (job: never) => boolean | Promise<boolean>>> = {
  async check({ args, options, searchPath, standIns, opensGates, prefix }: CheckJob) {
    const host = { ...thisHost(), env: { ...thisHost().env, PATH: searchPath } };
    const mirror = new Mirror(newFolder("stage"), standIns, searchPath, false);
    const adapt = (settings: Settings): Settings => ({ ...mirror.settle(settings), opensGates });
    const own = { ...options, envCases: options.envCases?.map(environmentOf), findInterpreter: true };
    const report = await probeHook([given, ...args], own, host, adapt);
    return conclude(
      withTexts(report, (text) => mirror.unstaged(text)),
      { of: "hook", prefix },
    );
  },

  commands(job: CommandsJob) {
    const receipt = resolveCommands(readFileSync(given, "utf8"), job);
    writeFileSync(output, printableJson(receipt));
    return tell(receipt.problems);
  },

  list(job: ListJob) {
    writeFileSync(output, listOfVerdicts(job));
    return true;
  },

  /** Its output is for nix/builders/missed.sh. */
  refuse(job: ListJob) {
    const log = logOfRefusals(job);
    process.stdout.write(log);
    writeFileSync(output, missedFilesIn(job));
    return log === "";
  },

  async prove(job: ConfigJob | ProjectJob) {
    if (!("src" in job))
      return conclude(await proveJob(job, layoutOf(job)), { of: "config", prefix: job.prefix });
    const [project, home] = [newFolder("project"), newFolder("home")];
    const mirror = new Mirror(newFolder("stage"), job.standIns, job.searchPath);
    stageProject(job, project, mirror);
    process.chdir(project);
    return conclude(await scanProject(job, project, home, mirror), { of: "project", prefix: "" });
  },

  survey: (job: ConfigJob) => record(surveyConfigs(job, layoutOf(job))),

  /** Its output is the config's text, if it was given as Nix values. */
  config(job: ConfigJob) {
    const { text, fileName = "" } = job.configs[0] ?? {};
    writeFileSync(output, `${text === undefined ? "" : textAs(fileName, text).trimEnd()}\n`);
    return job.isWaived || tell(surveyConfigs(job, layoutOf(job)));
  },

  approve(job: ApprovalJob) {
    keepApproved(job, output);
    return true;
  },

  approvals: (job: ConfigJob & ApprovalJob) => record(unapprovedIn(job, layoutOf(job))),
};

function conclude(report: Report, settings: Arguments): boolean {
  if (!isInNixSandbox())
    console.log("warning: this build has no sandbox, so the hooks really run, with their side effects");
  // The store would keep such a refusal, though the next try may well pass.
  const isFinal = !report.hooks.some(({ reason }) => reason?.includes(tooBusy().message));
  const isDeferred = !report.ok && defersRefusal && isFinal;
  if (!isDeferred) console.log(logOf(report, settings).join("\n"));
  writeFileSync(output, printableJson(isDeferred ? report : receiptOf(report)));
  return report.ok || isDeferred;
}

function record(problems: Problem[]): boolean {
  writeFileSync(output, printableJson({ version: 1, ok: !hasError(problems), hooks: [], problems }));
  return defersRefusal || tell(problems);
}

const layoutOf = (job: ConfigJob): Layout => new Layout(newFolder("stage"), job);

function newFolder(name: string): string {
  mkdirSync(name);
  return realpathSync(name);
}

function tell(problems: readonly Problem[]): boolean {
  for (const problem of problems) console.log(formatProblem(problem, painter(false)));
  return !hasError(problems);
}

async function main(): Promise<boolean | undefined> {
  const enclosed = task === "check" || task === "prove" ? await rebuiltInSandbox(output) : undefined;
  if (enclosed !== undefined) return enclosed;
  try {
    return await TASKS[task]?.(JSON.parse(readFileSync(jobFile, "utf8")) as never);
  } catch (error) {
    if (!defersRefusal || !(error instanceof ProbeError) || error instanceof BusyError) throw error;
    return record([{ severity: "error", message: error.message }]);
  }
}

main().then((ok) => {
  process.exitCode = ok ? EXIT.ok : EXIT.failed;
}, complain);
