import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import type { Caller, DeadName } from "../callers/caller.js";
import { generic } from "../callers/generic/index.js";
import { callerNamed, deadEvent, deadMatcher, userFolders } from "../callers/index.js";
import type { Search } from "../discover/discover.js";
import { NOWHERE } from "../events/catalog.js";
import { checkedPayload, readJsonPayload, readLinesPayload } from "../events/payload-file.js";
import { type Target, targetOfFound, withFoundInterpreter } from "../hook/target.js";
import type { FoundHook } from "../model/discovery.js";
import type { ProbeOptions, ScanOptions } from "../model/options.js";
import { type Rule, type Rules, type RuleWaiver, rulesFor } from "../model/rules.js";
import type { ScenarioEvent } from "../model/scenario.js";
import { DECISIONS, DEFAULT_SIZES, parseSize } from "../model/values.js";
import { isInNixSandbox, type Settings, searchPathOf } from "../run/trial.js";
import { ProbeError, whyUnproven } from "../support/errors.js";
import { isInside } from "../support/files.js";
import { type Host, requireHome } from "../support/host.js";
import { asObject } from "../support/json.js";

const DEFAULT_TIMEOUT_SECONDS = 10;
const WIDEST = 6;

/** `decisions` are further events, each with the decision that it must get. `found` is the hook's registration. */
export async function settingsOf(
  given: Target,
  options: ProbeOptions,
  host: Host,
  decisions: readonly Pick<ProbeOptions, "payload" | "expect">[] = [],
  found?: FoundHook,
): Promise<Settings> {
  const { checks = "all", env = {}, matcher, signal } = options;
  const { realHome = false, realEnv = false, isolate = false } = options;
  if (options.expect !== undefined && checks === "drain") {
    throw new ProbeError("an expected decision needs all checks: the drain checks do not judge decisions");
  }
  if (isolate && (realHome || realEnv)) {
    throw new ProbeError(
      "an isolated hook cannot have the real home or environment; name variables one by one",
    );
  }
  if (realHome) requireHome(host, "--real-home");
  const caller = options.caller === undefined ? generic : callerNamed(options.caller);
  const sizes = [...new Set(options.sizes?.map(parseSize))].sort((a, b) => a - b);
  // A hook under a dead name is still proven, as its author meant it.
  const meantEvent = options.event && meant(deadEvent(caller, options.event), options.event);
  const choose = (more: ProbeOptions = {}) => chooseEvent(caller, { ...options, ...more }, meantEvent);
  const { ordinary, ...choice } = await choose();
  const events: [ScenarioEvent, ...ScenarioEvent[]] = [ordinary];
  const doubts: string[] = [];
  for (const decision of decisions) {
    // One bad event must not keep the hook from failing on the others.
    const chosen = await choose(decision).catch((error) => whyUnproven(error, options));
    if (typeof chosen === "string") doubts.push(chosen);
    else events.push(chosen.ordinary);
  }
  const mayGuess =
    checks === "all" &&
    caller !== generic &&
    options.sourceHints !== false &&
    (options.explore ?? (isolate || isInNixSandbox()));
  return {
    ...(options.findInterpreter
      ? withFoundInterpreter(given, searchPathOf({ env, host }))
      : { target: given }),
    ...{ caller, ...choice, events, doubts, checks, env, realHome, realEnv, isolate, host, signal },
    matcher: matcher && meant(deadMatcher(caller, matcher, choice.event), matcher),
    wiring: { ...found, event: options.event ?? choice.event, matcher },
    handling: found ?? {},
    front: found === undefined ? "probe" : "scan",
    limitSeconds: caller.limitOf(choice.event, found?.timeout),
    failOn: checks === "drain" ? "error" : (options.failOn ?? "error"),
    sizes: sizes.length > 0 ? sizes : DEFAULT_SIZES,
    sizesChosen: sizes.length > 0,
    timeoutMs: (options.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
    timeoutChosen: options.timeout !== undefined,
    envCases: options.envCases ?? [],
    platforms: options.platforms,
    mayGuess,
    width: isolate ? Math.min(availableParallelism() + 1, WIDEST) : 1,
    sourceHints: options.sourceHints ?? true,
    waivers: (options.ignore ?? []).map((code) =>
      typeof code === "string" ? { code, reason: "ignored on request" } : code,
    ),
  };
}

function meant(dead: DeadName | undefined, written: string): string {
  return (dead?.isCertain && !dead.isPartial && dead.suggestion) || written;
}

/** Which event is sent, and the user's part of it. Refuses a payload that the caller could not send. */
export async function chooseEvent(
  caller: Caller,
  options: ProbeOptions,
  meantEvent: string | undefined = options.event,
): Promise<Pick<Settings, "event" | "eventAssumed"> & { ordinary: ScenarioEvent }> {
  const { expect, matcher, payloadFile } = options;
  const given = givenEvent(options, caller);
  const source = payloadFile === undefined ? "the payload" : `the payload ${payloadFile}`;
  const named = typeof given === "object" ? given.hook_event_name : undefined;
  const asked = [options.event, meantEvent];
  if (typeof named === "string" && options.event !== undefined && !asked.includes(named))
    throw new ProbeError(`${source} is a ${named} event, but the event asked for is ${options.event}`);
  const usual = expect === undefined ? caller.defaultEvent : (caller.guardEvent ?? caller.defaultEvent);
  const event = meantEvent ?? (typeof named === "string" ? named : usual);
  if (event === "") throw new ProbeError(`the event has an empty name${named === "" ? ` in ${source}` : ""}`);

  if (given !== undefined) {
    const sample = caller.sample({ name: event, matcher, given, place: NOWHERE });
    if (sample.kind === "none")
      throw new ProbeError(`${caller.title} sends ${event} no stdin, so ${source} has no use`);
    const flaw = sample.kind === "json" && (await caller.checkEvent(event, sample.value, asObject(given)));
    if (flaw) throw new ProbeError(`${source} is not a ${event} event of ${caller.title}: ${flaw}`);
  }
  const eventAssumed = options.event === undefined && named === undefined;
  return { event, eventAssumed, ordinary: { given, expect } };
}

function givenEvent({ payload, payloadFile }: ProbeOptions, caller: Caller): ScenarioEvent["given"] {
  if (payload !== undefined && payloadFile !== undefined)
    throw new ProbeError("give payload or payloadFile, not both");
  if (!caller.sendsLines) {
    if (payloadFile !== undefined) return readJsonPayload(payloadFile);
    return payload === undefined ? undefined : checkedPayload(payload, "the payload");
  }
  if (payloadFile !== undefined) return readLinesPayload(payloadFile);
  if (typeof payload === "object")
    throw new ProbeError(`a payload for ${caller.title} is lines of text, not an object`);
  return payload?.replace(/\n?$/, "\n");
}

/** A hook of a config, with the rules and waivers that fit it. */
export interface Registration extends Rules {
  hook: FoundHook;
  /** From `optionsFor`. */
  options: ProbeOptions;
  /** Its config, where `origin` gives only a name for that. */
  file?: string;
  /** Why it has no part in the whole config. */
  absent?: string;
  /** Last changes to how it runs. It may throw a ProbeError, and the hook is then not proven. */
  adapt(settings: Settings): Settings;
}

/** What holds for all hooks of a scan, or of a Nix job. */
export interface Proving extends Pick<ScanOptions, "checks" | "jobs" | "onProgress" | "signal"> {
  host: Host;
  /** Also those that are not proven now. Undefined where only a part of the configs is known. */
  allHooks?: readonly FoundHook[];
  /** Undefined in a Nix job, whose build is the sandbox. */
  isolate?: boolean;
  /** Each hook that gets an action is run once more, to show its lines. */
  traces?: boolean;
}

/** An agent's default is ten minutes, which is too long to wait for each trial of a hook that hangs. */
const REGISTERED_TIMEOUT_LIMIT = 60;

/** The options for one hook. A flag wins over the rules, and of two rules, the later one's single value. */
export function optionsFor(
  { hook, rules, waivers }: Rules & { hook: FoundHook },
  flags: ProbeOptions,
): ProbeOptions {
  const last = <K extends keyof Rule>(key: K): Rule[K] | undefined =>
    rules.findLast((rule) => rule[key] !== undefined)?.[key];
  return {
    caller: hook.caller,
    event: hook.event,
    matcher: hook.matcher,
    checks: flags.checks ?? last("checks"),
    failOn: flags.failOn ?? last("failOn"),
    platforms: flags.platforms ?? last("platforms"),
    sizes: flags.sizes ?? last("sizes"),
    timeout:
      flags.timeout ?? last("timeout") ?? (hook.timeout && Math.min(hook.timeout, REGISTERED_TIMEOUT_LIMIT)),
    sourceHints: flags.sourceHints ?? last("sourceHints"),
    explore: flags.explore,
    payload: last("payload"),
    env: Object.assign({}, hook.env, ...rules.map((rule) => rule.env), flags.env),
    envCases: rules.flatMap((rule) => rule.envCases ?? []),
    ignore: waivers.flatMap(({ code, reason }) =>
      code === "not-proven" || code === "not-run" ? [] : { code, reason },
    ),
  };
}

/** The hooks that a search has found, and those of one agent that another runs too. */
export function registrationsIn(
  found: Search,
  options: ScanOptions,
  host: Host,
  adapt: Registration["adapt"] = (settings) => settings,
): Record<"own" | "borrowed", Registration[]> {
  const register = (hook: FoundHook): Registration => {
    const rules = rulesFor(hook, found.rulesOf.get(hook));
    return {
      hook,
      ...rules,
      options: optionsFor({ hook, ...rules }, options),
      absent: found.absent.get(hook),
      adapt: (settings) =>
        adapt({ ...settings, mayLackPrograms: !options.user && isForOtherMachines(hook, host) }),
    };
  };
  return { own: found.hooks.map(register), borrowed: found.borrowed.map(register) };
}

/** The user's own hooks are for this very machine, so a program that it lacks is their fault. */
function isForOtherMachines({ project, pluginRoot, base, origin }: FoundHook, host: Host): boolean {
  const isUsers = userFolders(host).some(([, folder]) => isInside(resolve(origin.file), folder));
  return !isUsers && (project ?? pluginRoot ?? base) !== undefined;
}

export async function settingsFor(
  { hook, options, adapt }: Registration,
  { host, isolate, signal }: Proving,
  decisions: ReturnType<typeof decisionsOf> = [],
): Promise<Settings> {
  const target = targetOfFound(hook, callerNamed(hook.caller).fillsArguments);
  return adapt(await settingsOf(target, { ...options, isolate, signal }, host, decisions, hook));
}

export function decisionsOf({ rules }: Rules): Pick<ProbeOptions, "payload" | "expect">[] {
  return DECISIONS.flatMap((expect) =>
    rules.flatMap((rule) => rule[expect] ?? []).map((payload) => ({ expect, payload })),
  );
}

/** The reason that the user gives for such a waiver. */
export function waiverOf({ waivers }: Rules, code: RuleWaiver["code"]): string | undefined {
  return waivers.find((waiver) => waiver.code === code)?.reason;
}
