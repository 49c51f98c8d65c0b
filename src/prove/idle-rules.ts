import { dirname, resolve } from "node:path";
import type { FoundHook } from "../model/discovery.js";
import type { HookReport, Problem } from "../model/report.js";
import type { Config, Match, Rule, ScanWaiver } from "../model/rules.js";
import { isInside } from "../support/is-inside.js";
import { shown } from "../support/paths.js";

/** What hookproof.json says about one hook. */
export interface Wishes {
  rules: Rule[];
  waivers: ScanWaiver[];
}

export function wishesFor(hook: FoundHook, config: Config | undefined): Wishes {
  if (config === undefined) return { rules: [], waivers: [] };
  const fitting = ({ match }: { match?: Match }): boolean => fits(hook, match ?? {}, dirname(config.file));
  return { rules: config.rules.filter(fitting), waivers: config.waivers.filter(fitting) };
}

function fits(hook: FoundHook, match: Match, folder: string): boolean {
  const {
    command = "",
    caller = hook.caller,
    event = hook.event,
    matcher = hook.matcher ?? "",
    file,
  } = match;
  return (
    hook.command.includes(command) &&
    caller === hook.caller &&
    event === hook.event &&
    matcher === (hook.matcher ?? "") &&
    (file === undefined || isInside(resolve(hook.origin.file), resolve(folder, file)))
  );
}

export interface Outcome {
  wishes: Wishes;
  report: HookReport;
  /** The waiver that let it go unproven. */
  excuse?: ScanWaiver;
}

const DRAIN_CODES: readonly string[] = ["unread-stdin", "cannot-start", "hang", "not-proven"];

/** The entries that did nothing. Unless the scan was `whole`, an entry's hook may just not be in it. */
export function idleEntries(config: Config, outcomes: readonly Outcome[], whole: boolean): Problem[] {
  const problem = (severity: Problem["severity"], line: number, message: string): Problem => ({
    severity,
    message,
    file: shown(config.file),
    line,
  });
  const rules = config.rules.flatMap((rule) => {
    const ran = outcomes.filter(({ wishes, report, excuse }) => {
      return wishes.rules.includes(rule) && (report.status !== "skipped" || excuse !== undefined);
    });
    if (!whole || ran.length > 0) return [];
    // Otherwise removing a guard would be a way to pass.
    return rule.deny?.length
      ? problem("error", rule.line, "no hook that runs matches this entry, so nothing denies its events")
      : problem("warning", rule.line, "no hook that runs matches this entry");
  });
  const waivers = config.waivers.flatMap((waiver) => {
    const matched = outcomes.filter(({ wishes }) => wishes.waivers.includes(waiver));
    if (matched.length === 0)
      return whole ? problem("warning", waiver.line, "this waiver matches no hook") : [];
    if (matched.some((outcome) => mayNeed(outcome, waiver)) || !whole) return [];
    return problem("warning", waiver.line, `this waiver matches nothing: no hook of it has ${waiver.code}`);
  });
  return [...rules, ...waivers];
}

function mayNeed({ report, excuse }: Outcome, { code }: ScanWaiver): boolean {
  if (excuse !== undefined || report.status === "not-proven") return true;
  if (report.checks === "drain" && !DRAIN_CODES.includes(code)) return true;
  return report.findings.some((finding) => finding.code === code);
}
