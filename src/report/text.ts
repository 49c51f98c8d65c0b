import { basename } from "node:path";
import { callerNamed } from "../callers/index.js";
import type { FormatOptions } from "../model/options.js";
import type { Finding } from "../model/report.js";
import { failuresOf, type HookReport, hasError, placeOf, type Report } from "../model/report.js";
import { groupBy } from "../support/maps.js";
import { counted, grouped, listed, printable, shortened } from "../support/text.js";
import { type Cause, causesAmong } from "./causes.js";
import {
  adviceOf,
  findingLines,
  formatProblem,
  headingOf,
  placedNameOf,
  realLines,
  ruleLines,
  unlistedCases,
  VERDICT_WORDS,
  verdictLines,
} from "./parts.js";
import { firstFew, type Paint, painter, paragraphs } from "./terminal.js";

/** Every hook in full. */
export function formatText(report: Report, options: FormatOptions): string {
  const paint = painter(options.colour);
  // Only a report on config files has problems.
  const isScan = report.problems !== undefined;
  const sections = report.hooks.flatMap((hook) => [
    ...hook.findings.map((finding) => findingLines(finding, [hook], paint)),
    verdictLines(hook, paint, isScan && hook.origin ? [`from ${placeOf(hook.origin)}`] : []),
  ]);
  return paragraphs([...sections, ...(isScan ? scanEnding(report, paint) : [])]);
}

/** What the real agents did, the problems, and the counts. */
function scanEnding(report: Report, paint: Paint): string[][] {
  const { hooks: entries, cases = [], real = [], configs = [], problems = [] } = report;
  const hooks = entries.filter((hook) => hook.case === undefined);
  const used = configs.length === 0 ? "No hookproof.json was used." : `Used ${printable(listed(configs))}.`;
  const distinct = new Set(cases.map(({ origin, name }) => JSON.stringify([origin, name]))).size;
  const tries =
    distinct === cases.length ? "" : `, tried ${counted(cases.length, "time")} under their callers`;
  const ofCases =
    cases.length === 0 ? "No case was tried." : `${counted(distinct, "case")}${tries}: ${countsOf(cases)}`;
  const failures = entries.filter(({ status }) => status === "failed").map(failuresOf);
  const isHarmless = (own: Finding[]): boolean =>
    own.length > 0 &&
    own.every(({ severity, consequence }) => severity === "error" && consequence === "none");
  const isRedInVain =
    failures.length > 0 &&
    failures.every(isHarmless) &&
    hooks.every(({ checks }) => checks !== "drain") &&
    !hasError(problems) &&
    [...hooks, ...cases].every(({ status }) => status !== "not-proven");
  const counts = [
    ...(hooks.length === 0 ? [] : [`${counted(hooks.length, "hook")}: ${countsOf(hooks)}`]),
    `${used} ${ofCases}`,
    ...coverageOfAll(hooks.filter(({ status }) => status === "passed")).map((line) => paint("dim", line)),
    ...(hasError(problems) ? [paint("bold", "The scan has no verdict, because of the error above.")] : []),
    ...(isRedInVain
      ? [
          paint(
            "bold",
            "The scan fails only for errors that do no harm. Fix them, or let them pass with --fail-on harm.",
          ),
        ]
      : []),
  ];
  return [
    realLines(real, paint),
    problems.map((problem) => formatProblem(problem, paint)),
    hooks.length + cases.length === 0 ? [] : counts,
  ];
}

/** The word that opens a hook's line, and how the summary counts it. */
const STANDINGS = {
  failed: [...VERDICT_WORDS.failed, "failed"],
  "not-proven": [...VERDICT_WORDS["not-proven"], "not proven"],
  harmless: ["yellow", "HARMLESS", "passed with a harmless error"],
  warned: ["yellow", "WARN", "passed with a warning"],
  waived: ["cyan", "WAIVED", "passed with a waiver"],
  passed: [...VERDICT_WORDS.passed, "passed"],
  skipped: [...VERDICT_WORDS.skipped, "skipped"],
} as const;

type Counted = Pick<HookReport, "status"> & Partial<Pick<HookReport, "findings">>;

function standingOf({ status, findings = [] }: Counted): keyof typeof STANDINGS {
  const has = (wanted: Finding["severity"]): boolean => findings.some(({ severity }) => severity === wanted);
  if (status !== "passed" || findings.length === 0) return status;
  return has("error") ? "harmless" : has("warning") ? "warned" : "waived";
}

function countsOf(hooks: readonly Counted[]): string {
  const counts = Object.entries(STANDINGS).flatMap(([standing, [, , words]]) => {
    const count = hooks.filter((hook) => standingOf(hook) === standing).length;
    return count === 0 ? [] : `${grouped(count)} ${words}`;
  });
  return counts.join(", ");
}

/** What holds for every pass. The JSON report has each hook's trials. */
function coverageOfAll(passed: readonly HookReport[]): string[] {
  if (passed.length === 0) return [];
  const checks = [...new Set(passed.map((hook) => `${hook.checks} checks`))];
  // Most of git's hooks get no event.
  const largest = passed
    .map(({ trials }) => Math.max(...trials.map(({ bytes }) => bytes)))
    .filter((bytes) => bytes > 0);
  const events = largest.length === 0 ? "" : `events up to ${grouped(Math.min(...largest))} bytes, `;
  const isolation = passed.every((hook) => hook.isolated) ? "isolated" : "not isolated";
  return [`A pass covers: ${listed(checks)}, ${events}${isolation}.`];
}

const NAME_WIDTH = 44;

/** Harm first, each cause once. Then what does no harm, a line for each hook, the advice, and the counts. */
export function formatScan(report: Report, options: FormatOptions = {}): string {
  const paint = painter(options.colour);
  const hooks = [...report.hooks, ...unlistedCases(report, "skipped")];
  const causes = causesAmong(hooks, ({ findings }) =>
    findings.filter(({ severity }) => severity !== "waived"),
  );
  const isHarmless = ({ finding }: Cause): boolean => finding.consequence === "none";
  const having = (status: HookReport["status"]): HookReport[] =>
    hooks.filter((hook) => hook.status === status);
  const blamed = having("failed").filter((hook) => failuresOf(hook).length === 0);
  const faulty = having("failed").filter((hook) => hook.case === undefined && !blamed.includes(hook));
  const unproven = [...having("not-proven").filter((hook) => !hook.missingPrograms), ...having("skipped")];
  return paragraphs([
    ...causes
      .filter((cause) => !isHarmless(cause))
      .map(({ finding, hooks }) => findingLines(finding, hooks, paint)),
    harmlessLines(causes.filter(isHarmless), paint),
    [
      ...[
        ...groupBy(faulty, (hook) =>
          failuresOf(hook)
            .map(({ code }) => code)
            .join("; "),
        ),
      ].flatMap(([codes, own]) =>
        firstFew(
          own.flatMap((hook) => standingLines(hook, paint)),
          (count) => `${paint(...VERDICT_WORDS.failed)}  and ${counted(count, "more hook")}: ${codes}`,
        ),
      ),
      ...[byReason(blamed, paint), byMissingProgram(hooks, paint), byReason(unproven, paint)].flat(),
      ...having("passed").flatMap((hook) => standingLines(hook, paint)),
    ],
    adviceLines(hooks, paint),
    ...scanEnding(report, paint),
  ]);
}

function harmlessLines(causes: readonly Cause[], paint: Paint): string[] {
  const lines = [...groupBy(causes, ({ finding }) => headingOf(finding))].map(([heading, own]) => {
    const hooks = [...new Set(own.flatMap((cause) => cause.hooks))];
    const callers = [...new Set(hooks.flatMap(({ caller }) => (caller ? callerNamed(caller).title : [])))];
    return `${paint("yellow", heading)} does no harm under ${listed(callers)}, in ${counted(hooks.length, "hook")}: ${listed(firstFew(hooks.map(shortNameOf)))}`;
  });
  const code = causes[0]?.finding.code;
  return code ? [...lines, `  --verbose shows each, and \`probe explain ${code}\` the cause.`] : [];
}

function adviceLines(hooks: readonly HookReport[], paint: Paint): string[] {
  const all = hooks.flatMap((hook) => adviceOf(hook).map((text) => ({ text, name: shortNameOf(hook) })));
  return [...groupBy(all, ({ text }) => text)].map(
    ([text, own]) =>
      `${paint("yellow", "NOTE")}  ${listed(firstFew([...new Set(own.map(({ name }) => name))]))}: ${printable(text)}`,
  );
}

function byReason(hooks: readonly HookReport[], paint: Paint): string[] {
  return [...groupBy(hooks, ({ status, reason }) => status + reason).values()].flatMap((own) => {
    const names = own.map((hook) => placedNameOf({ ...hook, command: shortNameOf(hook) }));
    return withDetail(own[0].status, listed(firstFew(names)), own[0].reason ?? "", paint);
  });
}

/** Two lines for each program, however many hooks need it. */
function byMissingProgram(hooks: readonly HookReport[], paint: Paint): string[] {
  return [...new Set(hooks.flatMap((hook) => hook.missingPrograms ?? []))].flatMap((program) => {
    const needy = hooks.filter((hook) => hook.missingPrograms?.includes(program));
    const places = [...new Set(needy.map(({ origin }) => placeOf(origin)))];
    const need = `${counted(needy.length, "hook")} need${needy.length === 1 ? "s" : ""} ${program}, which is not on this machine's PATH. Install it and scan again.`;
    return withDetail("not-proven", need, listed(firstFew(places)), paint);
  });
}

function withDetail(status: HookReport["status"], text: string, detail: string, paint: Paint): string[] {
  const [colour, verdict] = VERDICT_WORDS[status];
  return [
    `${paint(colour, verdict)}  ${printable(text)}`,
    `${" ".repeat(verdict.length)}  ${paint("dim", printable(detail))}`,
  ];
}

function standingLines(hook: HookReport, paint: Paint): string[] {
  const [colour, word] = STANDINGS[standingOf(hook)];
  const [coverage = [], ...missed] = ruleLines(hook);
  const [first, ...others] = hook.seen ?? [];
  const findings = hook.findings.map(({ code, waiver }) =>
    waiver === undefined ? code : `${code} (waived: ${waiver})`,
  );
  const seen =
    first === undefined
      ? []
      : first + (others.length > 0 ? `, and acted on ${counted(others.length, "other event")}` : "");
  const detail = [...new Set(findings), seen, coverage].flat().join("; ") || "read its event, and ended";
  const time = hook.ms === undefined ? "" : `, ${grouped(hook.ms)} ms`;
  return [
    `${paint(colour, word)}  ${shortNameOf(hook)} ${printable(`(${hook.caller} ${hook.event}${time}): ${detail}`)}`,
    ...(hook.ok ? missed : []).map((line) => `      ${paint("dim", printable(line))}`),
  ];
}

/** The command on one line. A long one loses the folders of its paths. */
function shortNameOf({ command, case: name }: HookReport): string {
  if (name !== undefined) return printable(`case "${shortened(name, NAME_WIDTH)}"`);
  const words = command
    .replace(/"?\$\([^()]*\)"?\//g, "/")
    .trim()
    .split(/\s+/);
  const isLong = command.length > NAME_WIDTH / 2;
  const names = words.map((word) =>
    isLong && /^[^<>]*\/[\w.-]+"?$/.test(word) ? basename(word).replace('"', "") : word,
  );
  return printable(shortened(names.join(" "), NAME_WIDTH));
}
