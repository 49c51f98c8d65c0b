import type { Settings } from "../../../checks/proof.js";
import type { Problem, Report } from "../../../model/report.js";
import { rulesFor } from "../../../model/rules.js";
import { hasError } from "../../../model/status.js";
import { decisionsOf, proveRegistered, type Registration } from "../../../prove/registered.js";
import { shortened } from "../../../support/printable.js";
import { findHooks } from "./find.js";
import type { ConfigJob } from "./job.js";
import type { Layout } from "./layout.js";
import { rulesOfJob } from "./rules.js";
import { runnableHere } from "./runnable.js";

/** A builder may be slower than the machine for which the config's timeout was chosen. */
const LEAST_SECONDS = 10;

/** Proves every hook of the job's configs. */
export async function proveJob(job: ConfigJob, layout: Layout): Promise<Report> {
  const problems: Problem[] = [];
  const registrations = job.configs.flatMap((config) => {
    const found = findHooks(config, layout);
    problems.push(...found.problems);
    if (found.hooks.length === 0 && job.isPart)
      problems.push({
        severity: "error",
        file: config.name,
        message: "this entry is not a hook of its caller",
      });
    const all = rulesOfJob(job, config.name);
    return found.hooks.map((hook): Registration => {
      const { rules, waivers } = rulesFor(hook, all);
      const adapt = (settings: Settings): Settings => {
        const env = { ...job.env, ...settings.env };
        env.PATH = [
          ...rules.flatMap(({ path }) => path),
          ...(env.PATH ? [env.PATH] : []),
          job.searchPath,
        ].join(":");
        const expanded = Object.fromEntries(
          Object.entries(env).map(([name, value]) => [name, layout.expanded(value)]),
        );
        const allowed = rules.flatMap(({ allowedCommands }) => allowedCommands);
        const seconds =
          rules.findLast(({ timeout }) => timeout)?.timeout ?? Math.max(hook.timeout ?? 0, LEAST_SECONDS);
        return runnableHere(
          { ...settings, env: expanded, timeoutMs: seconds * 1000, furnishesHome: true },
          layout,
          allowed,
        );
      };
      // Whether a part is loaded depends on the whole file, which the survey has judged.
      return { hook: job.isPart ? { ...hook, dropped: undefined } : hook, rules, waivers, adapt };
    });
  });
  const reports = await proveRegistered(registrations, { flags: {}, host: layout.host });
  for (const [index, one] of registrations.entries()) {
    const said = decisionsOf(one).map(
      ({ expect, payload }) => `it must ${expect} ${shortened(JSON.stringify(payload), 160)}`,
    );
    reports[index]?.notes.unshift(...said);
  }
  // A part's line is not the one in the user's file.
  const hooks = reports.map((report) => (job.isPart ? { ...report, origin: undefined } : report));
  const report: Report = {
    version: 1,
    ok: hooks.every(({ ok }) => ok) && !hasError(problems),
    hooks,
    problems,
  };
  return JSON.parse(JSON.stringify(report), (_, value: unknown) =>
    typeof value === "string" ? layout.unstaged(value) : value,
  );
}
