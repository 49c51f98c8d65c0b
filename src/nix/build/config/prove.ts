import type { Caller } from "../../../callers/caller.js";
import { targetOfFound } from "../../../hook/registered.js";
import type { FoundHook } from "../../../model/discovery.js";
import type { HookReport, Report } from "../../../model/report.js";
import { prove } from "../../../prove/hook.js";
import { optionsFor, unrun } from "../../../prove/registered.js";
import { type ProbeOptions, settingsOf } from "../../../prove/settings.js";
import { ProbeError } from "../../../support/errors.js";
import { shortened } from "../../../support/printable.js";
import { findHooks } from "./find.js";
import type { ConfigJob, HookRule, HookWaiver } from "./job.js";
import { locate } from "./runnable.js";
import { fits } from "./rules.js";
import { furnish } from "./mirror.js";
import type { Stage } from "./layout.js";

/** A builder is often busy, and a registered timeout of a second or two would make its verdict flaky. */
const LEAST_TIMEOUT_SECONDS = 10;

/** Proves every hook of the job's configs. A hook has one more report for each decision that it must give. */
export async function proveConfigs(job: ConfigJob, stage: Stage): Promise<Report> {
  const report: Required<Report> = { version: 1, ok: true, hooks: [], problems: [] };
  for (const config of job.configs) {
    const { hooks, problems } = findHooks(config, stage);
    report.problems.push(...problems);
    if (hooks.length === 0 && job.isPart)
      report.problems.push({
        severity: "error",
        file: config.name,
        message: "this entry is not a hook of its caller",
      });
    for (const hook of hooks) {
      const own = ({ match }: HookRule | HookWaiver): boolean => fits(match, hook, config.name);
      const reports = await proveHook(hook, job.hooks.filter(own), job.waivers.filter(own), job, stage);
      // A part's line is not the one in the user's file.
      report.hooks.push(...reports.map((one) => (job.isPart ? { ...one, origin: undefined } : one)));
    }
  }
  const ok =
    report.hooks.every((hook) => hook.ok) && report.problems.every(({ severity }) => severity !== "error");
  return JSON.parse(JSON.stringify({ ...report, ok }), (_, value: unknown) =>
    typeof value === "string" ? stage.unstaged(value) : value,
  );
}

async function proveHook(
  hook: FoundHook,
  rules: HookRule[],
  waivers: HookWaiver[],
  job: ConfigJob,
  stage: Stage,
): Promise<HookReport[]> {
  const waiver = waivers.find(({ code }) => code === null);
  if (waiver !== undefined) return [unrun(hook, "skipped", `waived: ${waiver.reason}`)];
  const cases = (["deny", "allow"] as const).flatMap((expect) =>
    rules.flatMap((rule) => rule[expect] ?? []).map((payload) => ({ expect, payload })),
  );
  if (hook.skipped !== undefined && cases.length === 0) return [unrun(hook, "skipped", hook.skipped)];
  const obstacle = hook.skipped ?? hook.refused;
  if (obstacle !== undefined) return [unrun(hook, "not-proven", obstacle)];
  try {
    const options = optionsOf(hook, rules, waivers, job, stage);
    const allowed = rules.flatMap(({ allowedCommands }) => allowedCommands);
    const { target, searchPath } = locate(targetOfFound(hook), await settingsOf(options), stage, allowed);
    const run = async (more: ProbeOptions): Promise<HookReport> => {
      const settings = await settingsOf({ ...options, env: { ...options.env, PATH: searchPath }, ...more });
      return prove(target, { ...settings, caller: withHome(settings.caller, stage.home) });
    };
    const reports = [await run({})];
    for (const { expect, payload } of reports[0]?.ok ? cases : []) {
      const report = await run({ checks: "all", expect, payload, envCases: [] });
      report.notes.unshift(`it must ${expect} ${shortened(JSON.stringify(payload), 160)}`);
      reports.push(report);
    }
    return reports;
  } catch (error) {
    if (!(error instanceof ProbeError)) throw error;
    return [unrun(hook, "not-proven", error.message)];
  }
}

function optionsOf(
  hook: FoundHook,
  given: HookRule[],
  waivers: HookWaiver[],
  job: ConfigJob,
  stage: Stage,
): ProbeOptions {
  const caseOf = (text: string) => ({
    [text.slice(0, text.indexOf("="))]: text.slice(text.indexOf("=") + 1),
  });
  const rules = given.map((rule) => ({
    ...rule,
    match: undefined,
    line: 0,
    envCases: rule.envCases.map(caseOf),
  }));
  const timeout = hook.timeout === undefined ? undefined : Math.max(hook.timeout, LEAST_TIMEOUT_SECONDS);
  const options = optionsFor({ ...hook, timeout }, { rules, waivers: [] }, {});
  const env = { ...job.env, ...options.env };
  env.PATH = [...given.flatMap(({ path }) => path), ...(env.PATH ? [env.PATH] : []), job.searchPath].join(
    ":",
  );
  return {
    ...options,
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, stage.expanded(value)])),
    ignore: waivers.flatMap(({ code, reason }) => (code === null ? [] : { code, reason })),
  };
}

/** The caller is told each trial's new home before the hook starts, which is when that gets its files. */
function withHome(caller: Caller, staged: string): Caller {
  return {
    ...caller,
    variables(place) {
      if (place.home !== staged) furnish(place.home, staged);
      return caller.variables(place);
    },
  };
}
