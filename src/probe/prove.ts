import { couldNotStart } from "../checks/cannot-start.js";
import type { Fault } from "../checks/check.js";
import { CHECKS } from "../checks/index.js";
import { fixFor } from "../report/fixes.js";
import type { Finding, HookReport } from "../report/types.js";
import { withFoundInterpreter } from "../target/interpreter.js";
import { languageOf } from "../target/scripts.js";
import type { Target } from "../target/target.js";
import { type Control, runControl } from "../trial/control.js";
import { searchPathOf } from "./environment.js";
import { Lab } from "./lab.js";
import { climb } from "./ladder.js";
import type { Settings } from "./options.js";
import { realVariables } from "./stage.js";

/** Runs every check on one hook. Many hooks may share one `control`. */
export async function prove(
  given: Target,
  settings: Settings,
  control?: Promise<Control>,
): Promise<HookReport> {
  const { target, interpreter } = settings.findInterpreter
    ? withFoundInterpreter(given, searchPathOf(settings))
    : { target: given, interpreter: undefined };
  const lab = new Lab(target, settings);
  // Both must have ended before either may throw, or processes would be left behind.
  const [controlled, checked] = await Promise.allSettled([
    control ?? runControl({ signal: settings.signal }),
    findFaults(lab),
  ]);
  if (controlled.status === "rejected") throw controlled.reason;
  if (checked.status === "rejected") throw checked.reason;

  const findings = checked.value.map((fault) => findingOf(fault, given, settings));
  const ok = findings.every((finding) => finding.severity !== "error");
  return {
    command: target.command,
    ok,
    status: ok ? "passed" : "failed",
    checks: settings.checks,
    interpreter,
    control: controlled.value,
    findings,
    trials: lab.records,
    notes: [...lab.notes],
  };
}

async function findFaults(lab: Lab): Promise<Fault[]> {
  const ladder = await climb(lab);
  const faults: Fault[] = [];
  for (const check of CHECKS) {
    if (lab.settings.checks === "drain" && !check.drain) continue;
    faults.push(...(await check.run({ lab, ladder, faults })));
    if (couldNotStart(lab, ladder[0]) || (ladder[0].timedOut && check.code === "hang")) break;
  }
  return faults;
}

function findingOf(
  { code, severity, message, ...details }: Fault,
  target: Target,
  settings: Settings,
): Finding {
  const { caller, checks } = settings;
  const lenient = checks === "all" && caller.warnings.includes(code);
  return {
    code,
    severity: severity ?? (lenient ? "warning" : "error"),
    message,
    ...details,
    effect: details.effect ?? caller.effects[code],
    fix: details.fix ?? fixFor(code, languageOf(target, realVariables(target, settings))),
  };
}
