import type { HookReport } from "../report/types.js";
import { withFoundInterpreter } from "../target/interpreter.js";
import type { Target } from "../target/target.js";
import { type Control, runControl } from "../trial/control.js";
import { searchPathOf } from "./environment.js";
import type { Settings } from "./options.js";
import { judge } from "./verdict.js";

/** The control for hooks that run with these settings. */
export async function controlFor({ isolate, signal }: Settings): Promise<Control> {
  const launcher = isolate ? await (await import("../isolate/sandbox.js")).bareLauncher() : undefined;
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
