import { withFoundInterpreter } from "../hook/interpreter.js";
import type { Target } from "../hook/target.js";
import type { HookReport } from "../model/report.js";
import { type Control, runControl } from "../run/control.js";
import { searchPathOf } from "../run/setup.js";
import type { Settings } from "./settings.js";
import { judge } from "./verdict.js";

/** The control for hooks that run with these settings. */
export async function controlFor({ isolate, signal }: Settings): Promise<Control> {
  const launcher = isolate ? await (await import("../run/sandbox/sandbox.js")).bareLauncher() : undefined;
  return runControl({ launcher, signal });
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
  // The control runs in the first pause of a trial, where it costs no time.
  let running = control;
  const startControl = (): Promise<Control> => {
    running ??= controlFor(settings);
    return running;
  };
  const [judged] = await Promise.allSettled([
    judge(target, settings, () => void startControl().catch(() => {})),
  ]);
  // A failed control explains any other failure, so it is thrown first.
  const controlled = await startControl();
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
    control: controlled,
    ...details,
  };
}
