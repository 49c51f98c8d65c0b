import type { Fault } from "../checks/check.js";
import { readSources } from "../hints/sources.js";
import { fixFor } from "../report/fixes.js";
import type { Finding, HookReport } from "../report/types.js";
import { withFoundInterpreter } from "../target/interpreter.js";
import { languageOf } from "../target/scripts.js";
import type { Target } from "../target/target.js";
import { type Control, runControl } from "../trial/control.js";
import { searchPathOf } from "./environment.js";
import { findFaults } from "./faults.js";
import { Lab } from "./lab.js";
import { climb } from "./ladder.js";
import type { Settings } from "./options.js";
import { realVariables } from "./stage.js";

type Verdict = Pick<HookReport, "status" | "reason" | "findings" | "trials" | "notes">;

/** The control for hooks that run with these settings. */
export async function controlFor(settings: Settings): Promise<Control> {
  return runControl({ signal: settings.signal });
}

/** Runs every check on one hook. Many hooks may share one `control`. */
export async function prove(
  given: Target,
  settings: Settings,
  control?: Promise<Control>,
): Promise<HookReport> {
  const { target, interpreter } = settings.findInterpreter
    ? withFoundInterpreter(given, searchPathOf(settings))
    : { target: given, interpreter: undefined };
  // Both must have ended before either may throw, or processes would be left behind.
  const [controlled, judged] = await Promise.allSettled([
    control ?? controlFor(settings),
    judge(target, settings),
  ]);
  if (controlled.status === "rejected") throw controlled.reason;
  if (judged.status === "rejected") throw judged.reason;

  const { caller, event, matcher, checks, isolate } = settings;
  const { status, reason, ...details } = judged.value;
  return {
    command: target.command,
    ok: status === "passed",
    status,
    reason,
    checks,
    ...(caller.name === "generic" ? {} : { caller: caller.name, event }),
    matcher,
    origin: target.origin,
    isolated: isolate || undefined,
    interpreter,
    control: controlled.value,
    ...details,
  };
}

async function judge(target: Target, settings: Settings): Promise<Verdict> {
  const sources = settings.sourceHints ? readSources(target, realVariables(target, settings)) : [];
  const lab = new Lab(target, settings);
  const ladder = await climb(lab);
  const faults = await findFaults(
    lab,
    ladder,
    sources.flatMap(({ lines }) => lines),
  );
  const findings = faults.map((fault) => findingOf(fault, target, settings));
  const status = findings.some((finding) => finding.severity === "error") ? "failed" : "passed";
  return { status, findings, trials: lab.records, notes: [...lab.notes] };
}

function findingOf(
  { code, severity, message, explains: _, ...details }: Fault,
  target: Target,
  settings: Settings,
): Finding {
  const { caller, checks, waivers } = settings;
  const waiver = waivers.find((candidate) => candidate.code === code)?.reason;
  const lenient = checks === "all" && caller.warnings.includes(code);
  return {
    code,
    severity: waiver !== undefined ? "waived" : (severity ?? (lenient ? "warning" : "error")),
    message,
    ...details,
    effect: details.effect ?? caller.effects[code],
    fix: details.fix ?? fixFor(code, languageOf(target, realVariables(target, settings))),
    waiver,
  };
}
