import { type Hook, targetOf } from "../hook/target.js";
import type { Report } from "../model/report.js";
import { searchPathOf } from "../run/setup.js";
import { prove } from "./hook.js";
import { type ProbeOptions, settingsOf } from "./settings.js";

/**
 * Runs a hook to prove that it keeps its contract, and gives the report that `--format json` prints.
 * Rejects with a ProbeError where there is no verdict.
 */
export async function probe(hook: Hook, options: ProbeOptions = {}): Promise<Report> {
  const settings = await settingsOf(options);
  const report = await prove(targetOf(hook, settings.cwd, searchPathOf(settings)), settings);
  return { version: 1, ok: report.ok, hooks: [report] };
}
