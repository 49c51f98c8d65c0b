import type { Problem } from "../../../model/report.js";
import { hasError } from "../../../model/status.js";
import { counted } from "../../../support/numbers.js";
import { findHooks } from "./find.js";
import type { ConfigJob } from "./job.js";
import type { Layout } from "./layout.js";
import { fitsJobMatch } from "./rules.js";

/** Reads whole configs, and runs nothing. Gives what would let a hook, or a wish about one, slip by. */
export function surveyConfigs(job: ConfigJob, layout: Layout): Problem[] {
  const problems: Problem[] = [];
  const fail = (message: string, file?: string): void =>
    void problems.push({ severity: "error", file, message });
  const found = job.configs.flatMap((config) => {
    const { hooks, problems: own } = findHooks(config, layout);
    problems.push(...own);
    if (hasError(own)) return [];
    if (hooks.length === 0 && !job.mayBeEmpty) fail(`it registers no hook of ${config.caller}`, config.name);
    if (job.proofCount !== null && hooks.length > job.proofCount) {
      const counts = `${counted(hooks.length, "hook")}, but only ${job.proofCount}`;
      fail(`it has ${counts} in the places where ${config.caller} looks for them`, config.name);
    }
    const drops = new Set<string>();
    // A hook's own proof sees only its part of the file, and not what makes its caller drop the whole.
    for (const hook of job.proofCount === null ? [] : hooks.filter(({ dropped }) => dropped !== undefined)) {
      const isWaived = job.waivers.some(
        ({ code, match }) =>
          (code ?? "never-runs") === "never-runs" && fitsJobMatch(match, hook, config.name),
      );
      if (!isWaived) drops.add(String(hook.dropped));
    }
    for (const why of drops) fail(`a hook never runs: ${why}. To allow that, waive never-runs`, config.name);
    return hooks.map((hook) => ({ hook, config: config.name }));
  });
  if (job.sharesEntries || hasError(problems)) return problems;

  for (const list of ["hooks", "waivers"] as const) {
    for (const { match } of job[list]) {
      if (
        Object.keys(match).length > 0 &&
        !found.some(({ hook, config }) => fitsJobMatch(match, hook, config))
      )
        fail(`the entry of \`${list}\` with the match ${JSON.stringify(match)} fits no hook`);
    }
  }
  return problems;
}
