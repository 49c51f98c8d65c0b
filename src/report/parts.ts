import { callerNamed } from "../callers/index.js";
import { namingCase } from "../model/cases.js";
import type {
  CaseRecord,
  Finding,
  HookReport,
  Problem,
  RealRecord,
  Report,
  TrialRecord,
} from "../model/report.js";
import { placed, placeOf } from "../model/report.js";
import { groupBy } from "../support/maps.js";
import { assignmentsOf, counted, grouped, listed, printable, shortened } from "../support/text.js";
import { barred, type Colour, fieldLines, firstFew, type Paint } from "./terminal.js";

// What the formats for people have in common.

export const VERDICT_WORDS: Readonly<Record<HookReport["status"], [Colour, string]>> = {
  passed: ["green", "PASS"],
  failed: ["red", "FAIL"],
  "not-proven": ["yellow", "NOT PROVEN"],
  skipped: ["dim", "SKIPPED"],
};
const SEVERITY_COLOURS = { error: "red", warning: "yellow", waived: "cyan" } as const;
const NOTHING_SEEN = { findings: [], trials: [], notes: [] };

/** The command on one line, with its caller and event. */
export function nameOf({ command, caller, event }: HookReport): string {
  const role = [caller, event].filter(Boolean).join(" ");
  return printable(shortened(command, 200) + (role && ` (${role})`));
}

export const placedNameOf = (hook: HookReport): string => printable(placed(hook.origin, nameOf(hook)));

export const headingOf = ({ severity, code }: Finding): string => `${severity}[${code}]`;

export const agentTitle = ({ caller, version }: Pick<RealRecord, "caller" | "version">): string =>
  [callerNamed(caller).title, version].filter(Boolean).join(" ");

/** The cases of this status that a report does not list among its hooks, in the shape of one. */
export function unlistedCases({ cases = [], hooks }: Report, status: "passed" | "skipped"): HookReport[] {
  const isListed = ({ name, caller }: CaseRecord): boolean =>
    hooks.some((hook) => hook.case === name && hook.caller === caller && hook.status === status);
  return cases
    .filter((one) => one.status === status && !isListed(one))
    .map((one) => ({ ...namingCase(one), ok: true, status, reason: one.reason, ...NOTHING_SEEN }));
}

/** A hook's verdict, with what it was seen to do and what that covers. */
export function verdictLines(hook: HookReport, paint: Paint, first: readonly string[] = []): string[] {
  const { reason, seen = [], notes } = hook;
  const details = [first, reason || [], seen, ruleLines(hook), coverageOf(hook), notes].flat();
  return [
    `${paint(...VERDICT_WORDS[hook.status])} ${nameOf(hook)}`,
    ...details.map((line) => `  ${paint("dim", printable(line))}`),
    ...adviceOf(hook).map((text) => `${paint("yellow", "NOTE")} ${printable(text)}`),
  ];
}

/** What a hook's trials cover, a line for each aspect: a pass says no more than this. */
export function coverageOf({ trials, checks = "all", interpreter }: HookReport): string[] {
  if (trials.length === 0) return [];
  const distinct = <T>(pick: (trial: TrialRecord) => T): T[] => [...new Set(trials.map(pick))];
  const sizes = distinct((trial) => trial.bytes).sort((a, b) => a - b);
  const kinds = distinct((trial) => `a ${trial.stdin}`);
  const cases = distinct((trial) => assignmentsOf(trial.env)).filter(Boolean);
  return [
    `${checks} checks, ${counted(trials.length, "trial")}: ${listed(sizes.map(grouped))} bytes, on ${listed(kinds)}`,
    ...(cases.length > 0 ? [`also with ${cases.join(", ")}`] : []),
    ...(interpreter === undefined ? [] : [`run with ${interpreter}`]),
  ];
}

/** One finding, at the place of each hook that has it. */
export function findingLines(finding: Finding, hooks: readonly HookReport[], paint: Paint): string[] {
  const { severity, message, stderr, effect, consequence, rerun, fix, code, waiver, at, source } = finding;
  const [first = "", ...others] = hooks.map(placedNameOf);
  const fields = {
    stderr: stderr && barred(stderr),
    effect: effect && consequence ? `${effect} (${consequence})` : effect,
    fix,
    rerun,
    more: `probe explain ${code}`,
  };
  return [
    `${paint(SEVERITY_COLOURS[severity], headingOf(finding))}: ${paint("bold", printable(message))}`,
    `  ${paint("cyan", "-->")} ${first}`,
    ...firstFew(
      others,
      (count) =>
        `and ${counted(count, hooks[0]?.case === undefined ? "more hook" : "more case")}; --verbose shows each`,
    ).map((line) => `      ${line}`),
    ...(at && source
      ? [
          `  ${paint("cyan", "-->")} ${printable(placeOf(at))}`,
          `${paint("cyan", `${String(at.line).padStart(12)} |`)} ${printable(source)}`,
        ]
      : []),
    ...fieldLines(severity === "waived" ? { waived: waiver } : fields, paint),
  ];
}

/** For each real agent, what came of each action. */
export function realLines(records: readonly RealRecord[], paint: Paint): string[] {
  const lineOf = ({ name, status, reason, hookRan, wentAhead }: RealRecord): string => {
    const ran = hookRan === undefined ? "" : `${hookRan ? "a" : "no"} hook ran`;
    const outcome = reason
      ? [reason, ran].filter(Boolean).join("; ")
      : `${ran}, and it ${wentAhead ? "went ahead" : "was held back"}`;
    return `  ${paint(...VERDICT_WORDS[status])} ${printable(`${shortened(name, 80)}: ${outcome}`)}`;
  };
  return [...groupBy(records, agentTitle)].flatMap(([agent, own]) => [
    paint("bold", printable(`The real ${agent}:`)),
    ...own.map(lineOf),
  ]);
}

export function formatProblem(problem: Problem, paint: Paint): string {
  const { severity, message, effect, fix } = problem;
  const heading = `${paint(SEVERITY_COLOURS[severity], severity)}: ${printable(placed(problem, message))}`;
  return [heading, ...fieldLines({ effect, fix }, paint)].join("\n");
}

/** How many of a hook's rules a run got to, and a line for each that none did. */
export function ruleLines({ rules = [] }: HookReport): string[] {
  const missed = rules.filter(({ reached }) => !reached);
  const lines = missed.map(
    ({ at, stoppedBy, pattern }) => `not reached: ${placeOf(at)}, stopped by: ${stoppedBy ?? pattern}`,
  );
  return rules.length === 0
    ? []
    : [`reached ${rules.length - missed.length} of ${counted(rules.length, "rule")}`, ...lines];
}

export function adviceOf({ advice = [], rules = [], ok }: HookReport): string[] {
  const unpinned = rules.filter(({ pinned }) => ok && pinned === false);
  return [
    ...advice,
    ...unpinned.map(
      ({ at, pattern }) =>
        `A rule has no pin: ${placeOf(at)}: ${pattern}. \`probe init --update\` pins new rules.`,
    ),
  ];
}
