import { CHECKS } from "../checks/index.js";
import type { RulesFile } from "../discover/rules-file.js";
import type { HookReport, Problem } from "../model/report.js";
import type { RuleWaiver } from "../model/rules.js";
import { shown } from "../support/paths.js";
import { liftedDoubtOf } from "./engine.js";
import type { Registration } from "./registered.js";

type Outcome = Registration & { report: HookReport };

/** The entries that did nothing. Unless the scan was `whole`, an entry's hook may just not be in it. */
export function idleEntries(
  { file, rules, waivers }: RulesFile,
  outcomes: readonly Outcome[],
  whole: boolean,
): Problem[] {
  if (!whole) return [];
  const problem = (severity: Problem["severity"], line: number, message: string): Problem => ({
    severity,
    message,
    file: shown(file),
    line,
  });
  const ofRules = rules.flatMap((rule) => {
    if (
      outcomes.some(
        (one) =>
          one.rules.includes(rule) && (one.hook.skipped === undefined || one.report.status !== "skipped"),
      )
    )
      return [];
    // Otherwise removing a guard would be a way to pass.
    return rule.deny?.length || rule.ask?.length
      ? problem(
          "error",
          rule.line,
          `no hook that runs matches this entry, so nothing ${rule.deny?.length ? "denies" : "asks about"} its events`,
        )
      : problem("warning", rule.line, "no hook that runs matches this entry");
  });
  const ofWaivers = waivers.flatMap((waiver) => {
    const matched = outcomes.filter((one) => one.waivers.includes(waiver));
    if (matched.length === 0) return problem("warning", waiver.line, "this waiver matches no hook");
    if (matched.some((one) => mayNeed(one, waiver))) return [];
    return problem("warning", waiver.line, `this waiver matches nothing: no hook of it has ${waiver.code}`);
  });
  return [...ofRules, ...ofWaivers];
}

function mayNeed({ report }: Outcome, { code }: RuleWaiver): boolean {
  if (report.status === "not-proven" || report.reason?.startsWith("waived:")) return true;
  if (code === "not-proven" || code === "not-run") return false;
  return (
    (report.checks === "drain" && !CHECKS[code].drain) ||
    report.findings.some((finding) => finding.code === code) ||
    report.notes.some((note) => note.startsWith(liftedDoubtOf(code)))
  );
}
