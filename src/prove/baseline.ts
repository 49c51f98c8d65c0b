import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { BaselineEntry } from "../discover/baseline-file.js";
import { readBaseline } from "../discover/baseline-file.js";
import type { Search } from "../discover/discover.js";
import { causeOf } from "../discover/syntax/read.js";
import type { KnownFinding } from "../model/baseline.js";
import { BASELINE_NAME } from "../model/baseline.js";
import type { FoundHook } from "../model/discovery.js";
import type { ScanOptions } from "../model/options.js";
import { placed } from "../model/origin.js";
import type { Finding, HookReport, Problem } from "../model/report.js";
import { failsUnder } from "../model/status.js";
import type { FailOn } from "../model/values.js";
import { ProbeError } from "../support/errors.js";
import type { Host } from "../support/host.js";
import { isInside, shown } from "../support/paths.js";
import { printableJson, shortened } from "../support/printable.js";
import { randomId } from "../support/random-id.js";
import { shellQuote } from "../support/shell-quote.js";
import type { CaseResults } from "./cases.js";

// A baseline lets the findings of one day pass, so that an old project fails only for new ones.

const WAIVER = `it is in ${BASELINE_NAME}`;

/** A report, and what fails it. A case has no registration. */
export interface Graded {
  report: HookReport;
  hook?: FoundHook;
  failOn: FailOn;
}

const isInDoubt = (report: HookReport): boolean =>
  report.status === "not-proven" ||
  (report.status === "failed" && report.case === undefined && report.reason !== undefined);

/** What a baseline has to hold for this report to pass. Neither lines nor messages, which an unrelated edit changes. */
function entriesOf({ report }: Graded, folder: string): [KnownFinding, Finding | undefined][] {
  const { origin, caller, event, command, findings } = report;
  const file = relative(folder, resolve(origin?.file ?? ""));
  const isFileItself = command === shellQuote(origin?.file ?? "");
  const place = {
    file,
    caller,
    event,
    ...(report.case === undefined ? !isFileItself && { command } : { case: report.case }),
  };
  return [
    ...findings
      .filter(({ severity }) => severity !== "waived")
      .map((finding): [KnownFinding, Finding] => [
        { ...place, code: finding.code, consequence: finding.consequence },
        finding,
      ]),
    ...(isInDoubt(report)
      ? [[{ ...place, code: "not-proven" }, undefined] as [KnownFinding, undefined]]
      : []),
  ];
}

const keyOf = (entry: KnownFinding): string =>
  JSON.stringify([
    entry.file,
    entry.caller,
    entry.event,
    entry.command,
    entry.case,
    entry.code,
    entry.consequence,
  ]);

function writeBaseline(folder: string, all: readonly Graded[]): void {
  const findings = all.flatMap((one) => entriesOf(one, folder).map(([entry]) => entry));
  const file = join(folder, BASELINE_NAME);
  const draft = `${file}.${randomId()}`;
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(draft, printableJson({ version: 1, findings }), { flag: "wx" });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new ProbeError(`cannot write ${shown(file)}: ${causeOf(error)}`);
  }
}

/** Waives, in the reports themselves, what the entries hold. Gives the entries that matched nothing. */
function applyBaseline(
  folder: string,
  entries: readonly BaselineEntry[],
  all: readonly Graded[],
): BaselineEntry[] {
  const left = [...entries];
  for (const one of all) {
    const known = entriesOf(one, folder).flatMap(([entry, finding]) => {
      const index = left.findIndex((other) => keyOf(other) === keyOf(entry));
      return index === -1 ? [] : left.splice(index, 1).map(() => finding);
    });
    const { report, failOn } = one;
    report.findings = report.findings.map((finding) =>
      known.includes(finding) ? { ...finding, severity: "waived", waiver: WAIVER } : finding,
    );
    if (report.ok || report.findings.some((finding) => failsUnder(failOn, finding))) continue;
    // A case that fails, or a hook with no verdict, is let go and is no pass.
    if (isInDoubt(report) && !known.includes(undefined)) report.status = "not-proven";
    else if (isInDoubt(report) || report.case !== undefined)
      Object.assign(report, { ok: true, status: "skipped", reason: `waived: ${WAIVER}` });
    else Object.assign(report, { ok: true, status: "passed" });
  }
  return left;
}

function staleProblem(folder: string, { line, code, command, file, case: name }: BaselineEntry): Problem {
  const message = `${shortened(name ?? command ?? file, 80)} no longer has ${code}; take this entry out, or write the baseline again`;
  return { severity: "warning", file: shown(join(folder, BASELINE_NAME)), line, message };
}

/** Each folder's entries. They are read first, so that a bad file costs no run and is never written over. */
export function baselinesOf(found: Search, options: ScanOptions, host: Host): Map<string, BaselineEntry[]> {
  const folders = [...found.settingsFolders];
  const baselines = new Map(
    folders.map(([folder]) => [folder, readBaseline(folder, host, found.problems) ?? []]),
  );
  if (!options.writeBaseline) return baselines;
  const isPartial =
    options.only !== undefined ||
    options.checks === "drain" ||
    folders.length === 0 ||
    folders.some(([, { isWhole }]) => !isWhole);
  if (isPartial)
    throw new ProbeError(
      "--write-baseline needs all checks of a whole project, with its hookproof.json if it has one",
    );
  const broken = found.problems.find(({ severity }) => severity === "error");
  if (broken !== undefined)
    throw new ProbeError(`no baseline was written: ${placed(broken, broken.message)}`);
  return baselines;
}

export function holdAgainstBaselines(
  baselines: ReadonlyMap<string, BaselineEntry[]>,
  { settingsFolders, problems }: Search,
  { writes, isPart }: { writes?: boolean; isPart: boolean },
  ofHooks: readonly Graded[],
  { reports, records }: CaseResults,
): void {
  for (const [folder, { hooks, isWhole }] of settingsFolders) {
    const ofCases = reports.filter(({ origin }) => isInside(resolve(origin?.file ?? ""), folder));
    const own = [
      ...ofHooks.filter(({ hook }) => hook !== undefined && hooks.includes(hook)),
      ...ofCases.map((report): Graded => ({ report, failOn: "error" })),
    ];
    if (writes) writeBaseline(folder, own);
    const entries = writes
      ? own.flatMap((one) => entriesOf(one, folder).map(([entry]) => ({ ...entry, line: 0 })))
      : (baselines.get(folder) ?? []);
    const stale = applyBaseline(folder, entries, own);
    if (isWhole && !isPart) problems.push(...stale.map((entry) => staleProblem(folder, entry)));
    for (const { case: name, caller, origin, status, reason } of ofCases) {
      const record = records.find(
        (one) => one.name === name && one.caller === caller && one.origin === origin,
      );
      Object.assign(record ?? {}, { status, reason });
    }
  }
}
