import { targetOfFound } from "../hook/registered.js";
import type { FoundHook } from "../model/discovery.js";
import type { HookReport } from "../model/report.js";
import type { Event, Rule } from "../model/rules.js";
import type { Control } from "../run/control.js";
import { ProbeError } from "../support/errors.js";
import { shortened } from "../support/printable.js";
import { prove } from "./hook.js";
import type { Wishes } from "./idle-rules.js";
import { type ProbeOptions, settingsOf } from "./settings.js";

/** An agent's default is ten minutes, which is too long to wait for each trial of a hook that hangs. */
const REGISTERED_TIMEOUT_LIMIT = 60;

/** The options for one hook. `flags` win over hookproof.json, in which a later entry wins. */
export function optionsFor(hook: FoundHook, { rules, waivers }: Wishes, flags: ProbeOptions): ProbeOptions {
  const last = <K extends keyof Rule>(key: K): Rule[K] | undefined =>
    rules.findLast((rule) => rule[key] !== undefined)?.[key];
  const registered =
    hook.timeout === undefined ? undefined : Math.min(hook.timeout, REGISTERED_TIMEOUT_LIMIT);
  return {
    ...flags,
    caller: hook.caller,
    event: hook.event,
    matcher: hook.matcher,
    checks: flags.checks ?? last("checks"),
    sizes: flags.sizes ?? last("sizes"),
    timeout: flags.timeout ?? last("timeout") ?? registered,
    sourceHints: flags.sourceHints ?? last("sourceHints"),
    payload: last("payload"),
    env: Object.assign({}, hook.env, ...rules.map((rule) => rule.env), flags.env),
    envCases: rules.flatMap((rule) => rule.envCases ?? []),
    ignore: waivers.flatMap(({ code, reason }) => (code === "not-proven" ? [] : { code, reason })),
  };
}

/** Proves a hook, and then each decision that hookproof.json expects of it, into one report. */
export async function proveFound(
  hook: FoundHook,
  wishes: Wishes,
  flags: ProbeOptions,
  control: Promise<Control>,
): Promise<HookReport> {
  const options = optionsFor(hook, wishes, flags);
  const run = async (more: ProbeOptions): Promise<HookReport> => {
    try {
      return await prove(targetOfFound(hook), await settingsOf({ ...options, ...more }), control);
    } catch (error) {
      if (!(error instanceof ProbeError) || flags.signal?.aborted) throw error;
      return unrun(hook, "not-proven", error.message);
    }
  };
  const cases = (["deny", "allow"] as const).flatMap((expect) =>
    wishes.rules.flatMap((rule) => rule[expect] ?? []).map((payload) => ({ expect, payload })),
  );
  let report = await run({});
  if (cases.length > 0 && flags.checks === "drain") {
    return { ...report, notes: [...report.notes, "the drain checks do not try its expected decisions"] };
  }
  for (const { expect, payload } of cases) {
    // A hook that never runs or never ends decides nothing.
    if (
      report.findings.some(
        ({ code, severity }) => severity === "error" && /^(?:cannot-start|hang)$/.test(code),
      )
    )
      break;
    report = merged(report, await run({ checks: "all", expect, payload, envCases: [] }), payload);
  }
  return report;
}

export function unrun(hook: FoundHook, status: "skipped" | "not-proven", reason: string): HookReport {
  const { command, caller, event, matcher, origin } = hook;
  const ok = status === "skipped";
  return { command, ok, status, reason, caller, event, matcher, origin, findings: [], trials: [], notes: [] };
}

/** Each wrong decision is a finding of its own. Any other fault is told once. */
function merged(report: HookReport, more: HookReport, payload: Event): HookReport {
  const event = shortened(JSON.stringify(payload), 160);
  const known = new Set(report.findings.map(({ code, severity }) => `${code} ${severity}`));
  const added = more.findings
    .filter(({ code, severity }) => code === "wrong-decision" || !known.has(`${code} ${severity}`))
    .map((finding) => ({ ...finding, message: `${finding.message} The event: ${event}` }));
  const { ok, status, reason } =
    [report, more].find((one) => one.status === "failed") ?? (report.status === "passed" ? more : report);
  return {
    ...report,
    ok,
    status,
    reason,
    findings: [...report.findings, ...added],
    trials: [...report.trials, ...more.trials],
    notes: [...new Set([...report.notes, ...more.notes])],
  };
}
