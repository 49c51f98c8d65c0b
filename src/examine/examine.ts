import type { CallerOptions } from "../model/options.js";
import { check } from "../model/validate.js";
import { ProbeError } from "../support/errors.js";
import { checkedFolder } from "../support/paths.js";
import { shortened } from "../support/printable.js";
import { shellLine } from "../support/shell-quote.js";
import { confirmed, doubtAbout, endingOf, printsFirstOutcome, unreadOutcome } from "./behaviour.js";
import { findingsOf } from "./findings.js";
import { Installation } from "./install.js";
import { type CallerCommand, runCaller, type SeenRun } from "./run.js";
import { prepareSaving, saveEvents } from "./save.js";
import { Spy } from "./spy.js";
import type { Behaviour, CallerReport } from "./types.js";

const DEFAULT_TIMEOUT_SECONDS = 60;
const DEFAULT_IDLE_SECONDS = 5;

/**
 * Runs a program that runs hooks, three or four times, with a spy for `{hook}` and in
 * HOOKPROOF_HOOK. Throws a ProbeError where there is no verdict, as when the spy never ran.
 */
export async function examineCaller(
  command: readonly string[],
  options: CallerOptions = {},
): Promise<CallerReport> {
  check("words", command, "the command");
  check("caller", options);
  const launch = launchOf(command, options);
  const idle = options.idle ?? DEFAULT_IDLE_SECONDS;
  const installation = options.install === undefined ? undefined : new Installation(options.install);
  if (options.save !== undefined) prepareSaving(options.save);
  const spy = new Spy(idle);
  let report: CallerReport;
  try {
    installation?.install(spy);
    report = await examine(launch, spy, options.save);
  } finally {
    try {
      installation?.restore();
    } finally {
      spy.remove();
    }
  }
  return { ...report, notes: [...report.notes, ...(installation?.notes ?? [])] };
}

async function examine(launch: CallerCommand, spy: Spy, save: string | undefined): Promise<CallerReport> {
  const control = await runCaller(launch, spy, "reads");
  requireVerdict(control);
  if (save !== undefined) saveEvents(save, control.calls);
  const ignored = await runCaller(launch, spy, "ignores");
  const printed = await runCaller(launch, spy, "prints-first");
  const runs = [control, ignored, printed];

  let unread = unreadOutcome(ignored, control);
  if (unread.outcome !== "tolerates" && unread.outcome !== "unknown") {
    const controlAgain = await runCaller(launch, spy, "reads");
    runs.push(controlAgain);
    unread = confirmed(unread, unreadOutcome(ignored, controlAgain));
  }
  const detail = doubtAbout(control, printed);
  const doubted = <T>(behaviour: Behaviour<T>, good: T): Behaviour<T> =>
    detail !== undefined && behaviour.outcome === good
      ? { outcome: good, conclusive: false, detail }
      : behaviour;
  const evidence = {
    calls: control.calls.map(({ call }) => call),
    unread: doubted(unread, "tolerates"),
    printsFirst: doubted(printsFirstOutcome(printed), "completes"),
  };
  const findings = findingsOf(evidence);
  return {
    version: 1,
    ok: findings.every(({ severity }) => severity !== "error"),
    command: shellLine(launch.argv),
    ...evidence,
    runs: runs.map(({ record }) => record),
    findings,
    notes: notesOn(control),
  };
}

function requireVerdict({ calls, record, output }: SeenRun): void {
  if (calls.some(({ call }) => call.eof !== null)) return;
  const lastLines = output
    .split("\n")
    .filter((line) => line.trim() !== "")
    .slice(-5);
  throw new ProbeError(
    [
      calls.length === 0
        ? "the spy never ran, so there is no verdict. Name it with {hook} or $HOOKPROOF_HOOK, or use --install PATH."
        : "the spy was ended before it could tell whether EOF comes, so there is no verdict.",
      `The command ${endingOf(record)}${lastLines.length > 0 ? ", after printing:" : "."}`,
      ...lastLines.map((line) => shortened(line, 200)),
    ].join("\n"),
  );
}

function notesOn({ calls, record }: SeenRun): string[] {
  const notes =
    record.exitStatus === 0 ? [] : [`the command ${endingOf(record)} although the hook read its event`];
  if (calls.some(({ call }) => call.stdin === "inherited")) {
    notes.push("the hook shares the command's own stdin, so EOF depends on whatever starts the command");
  }
  return notes;
}

function launchOf(
  argv: readonly string[],
  { input = "", cwd, timeout, signal }: CallerOptions,
): CallerCommand {
  if (!argv[0])
    throw new ProbeError("name a command that runs hooks, as a list of words; see probe caller --help");
  return {
    argv,
    input,
    cwd: cwd === undefined ? undefined : checkedFolder(cwd),
    signal,
    timeoutMs: (timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
  };
}
