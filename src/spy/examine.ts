import type { CallerOptions } from "../model/options.js";
import { check } from "../model/validate.js";
import { ProbeError } from "../support/errors.js";
import { checkedFolder } from "../support/files.js";
import { shellLine } from "../support/shell.js";
import { counted, shortened } from "../support/text.js";
import { confirmed, doubtAbout, endingOf, printsFirstOutcome, unreadOutcome } from "./behaviour.js";
import { Installation } from "./install.js";
import { runCaller, type SeenRun } from "./run.js";
import { Spy, saveEvents } from "./spy.js";
import type { Behaviour, CallerFinding, CallerReport, CallerRun, SpyMode } from "./types.js";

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
  if (!command[0])
    throw new ProbeError("name a command that runs hooks, as a list of words; see probe caller --help");
  const cwd = options.cwd === undefined ? undefined : checkedFolder(options.cwd);
  const installation = options.install === undefined ? undefined : new Installation(options.install);
  // So that a bad folder costs no run.
  if (options.save !== undefined) saveEvents(options.save, []);
  const spy = new Spy(options.idle ?? DEFAULT_IDLE_SECONDS);
  let report: CallerReport;
  try {
    installation?.install(spy);
    report = await examine(command, { ...options, cwd }, spy);
  } finally {
    spy.scratch.remove();
    installation?.restore();
  }
  return { ...report, notes: [...report.notes, ...(installation?.notes ?? [])] };
}

async function examine(command: readonly string[], options: CallerOptions, spy: Spy): Promise<CallerReport> {
  const runs: CallerRun[] = [];
  const runWith = async (mode: SpyMode): Promise<SeenRun> => {
    const seen = await runCaller(command, options, spy, mode);
    runs.push(seen.record);
    return seen;
  };
  const control = await runWith("reads");
  requireVerdict(control);
  if (options.save !== undefined) saveEvents(options.save, control.calls);
  const ignored = await runWith("ignores");
  const printed = await runWith("prints-first");
  let unread = unreadOutcome(ignored, control);
  if (unread.outcome !== "tolerates" && unread.outcome !== "unknown")
    unread = confirmed(unread, unreadOutcome(ignored, await runWith("reads")));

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
  const ok = findings.every(({ severity }) => severity !== "error");
  const notes = notesOn(control);
  return { version: 1, ok, command: shellLine(command), ...evidence, runs, findings, notes };
}

function requireVerdict({ calls, record, output }: SeenRun): void {
  if (calls.some(({ call }) => call.eof !== null)) return;
  const lines = output.split("\n").filter((line) => line.trim() !== "");
  throw new ProbeError(
    [
      calls.length === 0
        ? "the spy never ran, so there is no verdict. Name it with {hook} or $HOOKPROOF_HOOK, or use --install PATH."
        : "the spy was ended before it could tell whether EOF comes, so there is no verdict.",
      `The command ${endingOf(record)}${lines.length > 0 ? ", after printing:" : "."}`,
      ...lines.slice(-5).map((line) => shortened(line, 200)),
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

type Evidence = Pick<CallerReport, "calls" | "unread" | "printsFirst">;

/** EOF is the caller's duty. The other two need a hook that breaks its own side first, so they warn. */
function findingsOf({ calls, unread, printsFirst }: Evidence): CallerFinding[] {
  const findings: CallerFinding[] = [];
  const open = calls.find((call) => call.eof === false);
  if (open !== undefined) {
    findings.push({
      code: "no-eof",
      severity: "error",
      message: `the caller sent ${counted(open.bytes, "byte")} and left the hook's stdin open, so a hook that reads to the end waits`,
      fix: [
        "Close the hook's stdin after the event, or give it none.",
        'Node: child.stdin.end(event), or spawn(hook, args, { stdio: "ignore" }) with an "error" listener.',
        "execFile and exec never close it, and ignore the stdio option.",
        "Python: subprocess.run(hook, input=event), or stdin=subprocess.DEVNULL.",
      ].join("\n"),
    });
  }
  if (unread.outcome !== "tolerates" && unread.outcome !== "unknown") {
    findings.push({
      code: "breaks-on-unread",
      severity: "warning",
      message: `the caller ${unread.outcome === "reports" ? "reports an error" : unread.outcome} when a hook does not read its event`,
      fix: "Ignore SIGPIPE and EPIPE on the write, and judge the hook by its answer.\nIf the caller is not yours, drain in every hook: probe wrap.",
    });
  }
  if (printsFirst.outcome === "deadlocks") {
    findings.push({
      code: "deadlock",
      severity: "warning",
      message: "the caller and a hook that prints before it reads wait for each other",
      fix: "Read the hook's output while writing its event, or discard the output.\nIf the caller is not yours, read before printing in every hook: probe wrap.",
    });
  }
  return findings;
}
