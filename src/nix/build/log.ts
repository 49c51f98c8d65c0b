import { basename } from "node:path";
import { entryOfCase } from "../../model/cases.js";
import type { Finding, HookReport, Problem, Report } from "../../model/report.js";
import { failuresOf } from "../../model/status.js";
import { causeKeyOf } from "../../report/causes.js";
import { coverageOf } from "../../report/coverage.js";
import { painter } from "../../report/paint.js";
import { realLines } from "../../report/real-text.js";
import { NO_DETAILS } from "../../report/receipt.js";
import { formatProblem } from "../../report/scan-text.js";
import { fieldLines, nameOf, placedNameOf } from "../../report/text.js";
import { counted, listed } from "../../support/numbers.js";
import { printable } from "../../support/printable.js";
import { readStart } from "../../support/read-start.js";
import type { Arguments } from "./cures.js";
import { curesFor, waiverFor } from "./cures.js";

// The log of a proof. Nix may show only its last ten lines, so each cause is told whole within that many.

const plain = painter(false);
const NAMES_SHOWN = 3;
const STDERR_LINES = 2;
/** nix/internal/scriptHead.nix ends a script's head with it. */
const END_OF_HEAD = "# The script's own text follows.";

interface Refusal {
  hooks: [HookReport, ...HookReport[]];
  /** Absent where they are not proven. */
  finding?: Finding;
}

export function logOf({ hooks, cases = [], real = [], problems = [] }: Report, given: Arguments): string[] {
  const isError = ({ severity }: Problem): boolean => severity === "error";
  return [
    ...hooks.filter(({ ok }) => ok).flatMap(verdictLines),
    ...cases
      .filter(({ status }) => status === "passed")
      .flatMap((record) => verdictLines(entryOfCase(record))),
    ...realLines(real, plain),
    ...problems.filter((problem) => !isError(problem)).map((problem) => formatProblem(problem, plain)),
    // The first cause matters most, so it comes last.
    ...causesIn(hooks.filter(({ ok }) => !ok))
      .reverse()
      .flatMap((cause) => ["", ...causeLines(cause, given)]),
    ...problems.filter(isError).map((problem) => formatProblem(problem, plain)),
  ];
}

/** A hook that lets the build go on, with what it did and its warnings. */
export function verdictLines(hook: HookReport): string[] {
  const findings = hook.findings.map(
    ({ severity, code, message, effect, waiver }) =>
      `${severity}[${code}]: ${waiver ?? [message === NO_DETAILS ? "" : message, effect].filter(Boolean).join(" ")}`,
  );
  const details = [
    ...findings,
    ...(hook.reason ? [hook.reason] : []),
    ...(hook.seen ?? []),
    ...coverageOf(hook),
    ...hook.notes,
  ];
  return [
    `${hook.status === "passed" ? "PASS" : "SKIPPED"} ${nameOf(hook)}`,
    ...details.map((line) => `  ${printable(line)}`),
  ];
}

function causesIn(hooks: readonly HookReport[]): Refusal[] {
  const causes = new Map<string, Refusal>();
  for (const hook of hooks) {
    const failures = failuresOf(hook).filter(
      ({ consequence }, _, all) => consequence !== "none" || all.every((one) => one.consequence === "none"),
    );
    for (const finding of failures.length > 0 ? failures : [undefined]) {
      const key = finding === undefined ? String(hook.reason) : causeKeyOf(finding);
      const known = causes.get(key);
      if (known === undefined) causes.set(key, { hooks: [hook], finding });
      else known.hooks.push(hook);
    }
  }
  return [...causes.values()];
}

function causeLines({ hooks, finding }: Refusal, given: Arguments): string[] {
  const [hook] = hooks;
  const more = hooks.length > NAMES_SHOWN ? [counted(hooks.length - NAMES_SHOWN, "more hook")] : [];
  const names = listed([...hooks.slice(0, NAMES_SHOWN).map(placedName), ...more]);
  const cause =
    finding === undefined
      ? `not proven: ${hook.reason}`
      : `${finding.severity}[${finding.code}]: ${finding.message}`;
  const stderr = finding?.stderr
    ?.split("\n")
    .slice(-STDERR_LINES)
    .map((line) => `| ${line}`);
  return [
    `${names}: ${printable(withTextLines(cause))}`,
    ...fieldLines("stderr", stderr && withTextLines(stderr.join("\n")), plain),
    ...fieldLines("effect", finding?.effect, plain),
    ...fieldLines("fix", finding?.fix, plain),
    ...fieldLines("in Nix", curesFor(hook, finding, given).join(" ") || undefined, plain),
    ...fieldLines("to waive", waiverFor(hooks, finding?.code, given), plain),
  ];
}

/** A config that Nix writes has all on its first line, which tells nothing. */
function placedName(hook: HookReport): string {
  return (hook.origin?.line ?? 0) > 1 ? placedNameOf(hook) : nameOf(hook);
}

/** bash counts a script's lines from its head, and the user from the start of `text`. */
function withTextLines(text: string): string {
  return text.replace(/(\/[^\s:]+): line (\d+):/g, (whole, script: string, line: string) => {
    const head =
      String(readStart(script, 200_000) ?? "")
        .split("\n")
        .indexOf(END_OF_HEAD) + 1;
    return head > 0 && Number(line) > head
      ? `${basename(script)}: line ${Number(line) - head} of its text:`
      : whole;
  });
}
