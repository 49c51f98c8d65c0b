import { basename, join, relative } from "node:path";
import { agentNamed } from "../../../callers/index.js";
import { whyOutOfUse } from "../../../discover/discover.js";
import type { CallerName } from "../../../model/names.generated.js";
import { hasError, type Problem, type Report } from "../../../model/report.js";
import { rulesFor } from "../../../model/rules.js";
import type { Trace } from "../../../model/trace.js";
import { stepsOf } from "../../../model/trace.js";
import { sourcesOf } from "../../../observe/setup.js";
import { type CaseSet, eventsFromCases, proveCases } from "../../../prove/cases.js";
import type { Result } from "../../../prove/judge.js";
import { proveRegistered, type Results, reportOf } from "../../../prove/registered.js";
import { decisionsOf, optionsFor, type Proving, type Registration } from "../../../prove/settings.js";
import type { Settings } from "../../../run/trial.js";
import { exists, isInside } from "../../../support/files.js";
import { withTexts } from "../../../support/json.js";
import { shortened } from "../../../support/text.js";
import { casesOfJob, reviewOfJob } from "../job-inputs.js";
import { findHooks } from "./find.js";
import { type ConfigJob, type ConfigSource, rulesOfJob } from "./job.js";
import type { Layout } from "./layout.js";
import { runnableHere } from "./runnable.js";

/** A builder may be slower than the machine for which the config's timeout was chosen. */
const LEAST_SECONDS = 10;

/** Every program keeps files there, so a look at one says nothing of what a hook uses. */
const SHARED_FOLDER = /^(?:\.cache|\.config|(?:\.local|Library)(?:\/[^/]+)?)?$/;

type Placed = Registration & Pick<ConfigSource, "profile" | "isApproved">;

/** Proves every hook of the job's configs, or else its cases. */
export async function proveJob(job: ConfigJob, layout: Layout): Promise<Report> {
  const proving: Proving = { host: layout.host };
  const problems: Problem[] = [];
  const missed = new Set<string>();
  const all = job.configs.flatMap((config) => registrationsOf(config, job, layout, problems, missed));
  const inProfile = (name: Placed["profile"]): Placed[] => all.filter(({ profile }) => profile === name);
  const review = reviewOfJob(job.agents);
  const ofCases = await proveCases(caseSetsOfJob(job, inProfile), proving);
  // One hook alone need not meet the cases, which then only show what it decides.
  const judgesCases = job.cases.length > 0 && !job.isPart;
  const decides = (one: Placed): boolean => eventsFromCases(one, ofCases.cases).decided.length > 0;
  const chosen = judgesCases && !review ? all.filter(decides) : all;
  const allHooks = job.isPart ? undefined : all.map(({ hook }) => hook);
  const proven = await proveRegistered(chosen, ofCases.cases, { ...proving, allHooks });
  const results: Results = {
    hooks: new Map([...proven].map(([one, result]) => [one, asInJob(result, one as Placed, job)])),
    cases: judgesCases ? ofCases.cases : [],
    problems: [...problems, ...(judgesCases ? ofCases.problems : [])],
  };
  const sessions = [...new Set(all.map(({ profile }) => profile))]
    .filter((name) => name !== null)
    .map(inProfile);
  const report = reportOf((await review?.(results, sessions, proving)) ?? results);
  const ok = report.hooks.every(({ ok }) => ok) && !hasError(report.problems);
  const missedFiles = missed.size > 0 ? [...missed].sort() : undefined;
  return withTexts({ version: 1, ok, ...report, missedFiles }, (text) => layout.unstaged(text));
}

/** Only those that the hook's source names: another name may differ from run to run. */
function noteMissedFiles(trace: Trace, settings: Settings, { home }: Layout, missed: Set<string>): void {
  const words = stepsOf(trace, "started").flatMap((step) => (step.words[0] === "mkdir" ? [] : step.words));
  for (const path of [...stepsOf(trace, "touched").map((step) => step.path), ...words]) {
    const isNamed = (): boolean => sourcesOf(settings).some(({ text }) => text.includes(basename(path)));
    const target = relative(home, path);
    if (path.startsWith(`${home}/`) && !SHARED_FOLDER.test(target) && !exists(path) && isNamed())
      missed.add(target);
  }
}

function asInJob(result: Result, one: Placed, { isPart }: ConfigJob): Result {
  const said = decisionsOf(one).map(
    ({ expect, payload }) => `it must ${expect} ${shortened(JSON.stringify(payload), 160)}`,
  );
  const notice = one.isApproved ? undefined : agentNamed(one.hook.caller)?.configs.approval?.notice;
  const notes = said.concat(notice ?? [], result.notes);
  // A part's line is not the one in the user's file.
  const findings = result.findings.map((finding) =>
    isPart && finding.at?.file === result.origin?.file ? { ...finding, at: undefined } : finding,
  );
  return { ...result, origin: isPart ? undefined : result.origin, findings, notes };
}

/** A second profile is a session of its own, whose guards stand in for no other's. */
function caseSetsOfJob(job: ConfigJob, inProfile: (name: Placed["profile"]) => Placed[]): CaseSet[] {
  const cases = casesOfJob(job.cases);
  const callers = new Map<string, CallerName>();
  for (const { caller, profile, profiles = [] } of job.configs) {
    for (const one of profiles) callers.set(one.folder, one.caller);
    if (caller && profile) callers.set(profile, caller);
  }
  const others = [...callers].map(([name, caller]) => ({
    cases: cases.map((one) => ({ ...one, name: `${one.name}, in ${name}` })),
    all: inProfile(name),
    only: caller,
    setUp: [caller],
  }));
  const all = inProfile(undefined);
  return all.length > 0 || others.length === 0 ? [{ cases, all }, ...others] : others;
}

function registrationsOf(
  config: ConfigSource,
  job: ConfigJob,
  layout: Layout,
  problems: Problem[],
  missed: Set<string>,
): Placed[] {
  const found = findHooks(config, layout, job.prefix);
  problems.push(...found.problems);
  const message = "this entry is not a hook of its caller";
  if (found.hooks.length === 0 && job.isPart)
    problems.push({ severity: "error", file: config.name, message });
  const all = rulesOfJob(job, config.name);
  return found.hooks.map((hook, index) => {
    const { rules, waivers } = rulesFor(hook, all);
    const timeout =
      rules.findLast((rule) => rule.timeout)?.timeout ??
      (hook.timeout && Math.max(hook.timeout, LEAST_SECONDS));
    const adapt = (settings: Settings): Settings => {
      const own = { ...job.env, ...settings.env };
      const PATH = rules
        .flatMap(({ path }) => path)
        .concat(own.PATH || [], job.searchPath)
        .join(":");
      const env = withTexts({ ...own, PATH }, (value) => layout.expanded(value));
      const onTrace = (trace: Trace): void => noteMissedFiles(trace, here, layout, missed);
      const allowed = rules.flatMap(({ allowedCommands }) => allowedCommands);
      const here = runnableHere({ ...settings, env, linksHome: true, onTrace }, layout, allowed, job.prefix);
      return here;
    };
    const inProfile = ({ folder }: { folder: string }): boolean =>
      isInside(hook.origin.file, layout.unstaged(join(layout.home, folder)));
    return {
      // Whether a part is loaded depends on the whole file, which the survey has judged.
      hook: job.isPart ? { ...hook, dropped: undefined } : hook,
      ...{ rules, waivers, adapt },
      options: optionsFor({ hook, rules, waivers }, { timeout }),
      file: found.files[index],
      isApproved: config.isApproved,
      absent: whyOutOfUse(hook),
      profile: config.profiles?.find(inProfile)?.folder ?? config.profile,
    };
  });
}
