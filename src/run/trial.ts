import { readdirSync } from "node:fs";
import type { Answer, Caller } from "../callers/caller.js";
import { NOWHERE, type SampleEvent } from "../events/catalog.js";
import type { Payload } from "../events/payload.js";
import type { Target } from "../hook/target.js";
import type { Front } from "../model/advice.js";
import type { FoundHook, Handling } from "../model/discovery.js";
import type { FindingCode } from "../model/names.generated.js";
import type { Platform } from "../model/platform.js";
import type { TrialRecord } from "../model/report.js";
import type { Scenario, ScenarioEvent, StandIn } from "../model/scenario.js";
import type { Trace } from "../model/trace.js";
import type { FailOn, Waiver } from "../model/values.js";
import { readStart } from "../support/files.js";
import type { Environment, Host } from "../support/host.js";
import { thisHost } from "../support/host.js";
import { mapValues } from "../support/json.js";
import { isPlainText } from "../support/shell.js";
import type { Observation } from "./driver/launch.js";
import { managerVariables } from "./sandbox/version-managers.js";
import type { CallsOutcome } from "./session.js";
import type { Workspace } from "./workspace.js";

/** What all trials of one hook share. */
export interface Setup {
  target: Target;
  caller: Caller;
  event: string;
  matcher: string | undefined;
  handling: Handling;
  env: Environment;
  timeoutMs: number;
  realHome: boolean;
  realEnv: boolean;
  isolate: boolean;
  host: Host;
  /** Events and surroundings that its source suggests may be tried. */
  mayGuess?: boolean;
  /** Each trial's home gets the files of the host's, as in a Nix build, where that holds only what the user listed. */
  linksHome?: boolean;
  /** Each trial gets a copy of the project to write in, as in a Nix build, which has no overlays. */
  copiesProject?: boolean;
  /** The hook is a project's, so a program that this machine lacks is not its fault. */
  mayLackPrograms?: boolean;
  /** Where it must work, if the user has said. */
  platforms?: readonly Platform[];
  /** Folders that a sandbox shows besides, read-only. */
  alsoShown?: readonly string[];
  desktop?: Desktop;
  /** It is shown each trace. */
  onTrace?(trace: Trace): void;
  signal: AbortSignal | undefined;
}

/** Plays what the user has running, where a build has none of it. */
export interface Desktop {
  /** An event as a hook must get it here. */
  translated<T>(event: T): T;
  /** Starts what one trial needs. Gives the variables that lead there, to be laid over the trial's own `env`. */
  open(setup: Setup, env: Environment): Promise<{ env: Environment; close(): Promise<DesktopUse> }>;
}

export const isInTmux = (env: Environment = {}): boolean => Boolean(env.TMUX || env.TMUX_PANE);

export interface DesktopUse {
  /** What the hook called, for its report. */
  notes: string[];
  /** The commands that tmux took for mistakes: its complaint, and the word of the hook's that it does not know, if that is the cause. */
  rejections: { complaint: string; word?: string }[];
}

const FALLBACK_PATH = "/usr/local/bin:/usr/bin:/bin";
/** They would make the probe's own shells run a file, or behave differently. */
const SHELL_STEERING = /^(?:BASH_ENV|ENV|SHELLOPTS|BASHOPTS|BASH_FUNC_.*|IFS|TMOUT|HOOKPROOF_TOOLS_PATH)$/;

/** Every trial runs in a sandbox, ours or Nix's. */
export function isContained({ isolate }: Pick<Setup, "isolate">): boolean {
  return isolate || isInNixSandbox();
}

/** The PATH that the hook gets. */
export function searchPathOf({ env, host }: { env?: Environment; host: Host }): string {
  return env?.PATH ?? host.env.PATH ?? FALLBACK_PATH;
}

/** What every process of a trial starts with. docs/command.md lists it. */
export function baseEnvironment({ host, realEnv, isolate }: Setup): Environment {
  const user = host.env.USER ?? host.env.LOGNAME ?? "user";
  const real = Object.entries(realEnv ? host.env : {}).filter(([name]) => !SHELL_STEERING.test(name));
  return {
    PATH: searchPathOf({ host }),
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    USER: user,
    LOGNAME: user,
    SHELL: "/bin/sh",
    // Without it, bash takes a socket on stdin for a remote login and sources ~/.bashrc.
    SHLVL: "1",
    ...(isolate && managerVariables(host)),
    ...Object.fromEntries(real),
  };
}

/** The caller's variables as they would be outside a trial. */
export function callerVariables({ target, caller, host, event }: Setup): Environment {
  const { base: project, pluginRoot: root } = target;
  const plugin = root === undefined ? undefined : { root, data: root };
  return caller.variables({ ...NOWHERE, project, home: host.home, plugin }, event);
}

/** Those and the user's, for finding the files that a command names. */
export function realVariables(setup: Setup): Environment {
  return { HOME: setup.host.home, PATH: searchPathOf(setup), ...callerVariables(setup), ...setup.env };
}

/** Nix writes this account file for a sandboxed build on Linux, and for nothing else. */
export function isInNixChroot(): boolean {
  return /^root:x:0:0:Nix build user:.*:\/noshell$/m.test(String(readStart("/etc/passwd", 200)));
}

/** In a build with a sandbox: Nix's on Linux or on a Mac, or the one that cli/enclose.ts has started it in. */
export function isInNixSandbox(): boolean {
  const { NIX_BUILD_TOP, IN_NIX_SHELL, HOOKPROOF_ENCLOSED } = thisHost().env;
  // A Nix shell has a build's variables, and may stand in an agent's sandbox, where the project can be written to.
  if (NIX_BUILD_TOP === undefined || IN_NIX_SHELL !== undefined) return isInNixChroot();
  try {
    // Anyone may list it, and only a sandbox's filter gives EPERM.
    readdirSync("/Users");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EPERM") return true;
  }
  return HOOKPROOF_ENCLOSED === NIX_BUILD_TOP || isInNixChroot();
}

/** The options for one hook, checked and with their defaults. */
export interface Settings extends Setup {
  front: Front;
  /** Those of the user's command, for a line that shows a finding again. */
  flags?: readonly (readonly string[])[];
  checks: "drain" | "all";
  /** The variables that it tests are set too, and its work behind them must find its programs. */
  opensGates?: boolean;
  /** No other checks run. */
  only?: readonly FindingCode[];
  /** The smallest size is sent once, and no other. */
  isOneRun?: boolean;
  failOn: FailOn;
  /** As the config has it. Where `event` or `matcher` differs, that is the name which the author meant. */
  wiring: Pick<FoundHook, "event" | "matcher" | "condition" | "dropped" | "remedy" | "switchedOff">;
  /** All the hooks of its config for that caller and event. Unknown for a hook that is proven alone. */
  neighbours?: readonly FoundHook[];
  /** When the caller ends the hook. Null: never. Undefined: not known. */
  limitSeconds: number | null | undefined;
  /** Ascending. */
  sizes: readonly number[];
  /** The user named the sizes, so no larger one is sent. */
  sizesChosen: boolean;
  timeoutChosen: boolean;
  /** Nobody named the event, so the hook may be meant for another. */
  eventAssumed: boolean;
  /** The first is the hook's ordinary one. */
  events: readonly [ScenarioEvent, ...ScenarioEvent[]];
  /** The actions of cases that must go ahead, and for which it runs. */
  allowed?: readonly ScenarioEvent[];
  /** What it was seen to do is kept, for `probe init`. */
  keepsPinnables?: boolean;
  /** Each rule at which a fault shows is looked for, as a baseline needs. */
  findsEveryCause?: boolean;
  /** Why the hook has no pass, whatever its trials show. */
  doubts: readonly string[];
  envCases: readonly Environment[];
  sourceHints: boolean;
  /** How many trials may run at once. Only isolated trials share nothing. */
  width: number;
  waivers: readonly Waiver[];
  /** The program that stands in for the script's own interpreter. */
  interpreter?: string;
}

/** Whether such a finding would leave the hook passing. */
export function tolerates({ waivers, checks, caller }: Settings, code: FindingCode): boolean {
  return (
    waivers.some((waiver) => waiver.code === code) || (checks === "all" && caller.warnings.includes(code))
  );
}

/**
 * A hook's command line and variables, once its caller has filled in its own environment as it loaded the config.
 * That is the trial's, without what only hooks get: the caller's `variables`, and the config's `env`.
 */
export function expandedConfig(
  setup: Setup,
  env: Environment,
  variables: Environment,
  folders: Environment,
): { env: Environment; expandLine(line: string): string } {
  const { expansion } = setup.caller.configs ?? {};
  if (expansion === undefined || setup.target.pluginRoot !== undefined)
    return { env, expandLine: (line) => line };
  const configured = setup.handling.env ?? {};
  const shared = Object.entries(env).filter(([name]) => !(name in variables || name in configured));
  const own = { ...baseEnvironment(setup), ...folders, ...Object.fromEntries(shared) };
  // A value that a shell would read as code stays a variable.
  const inert = mapValues(own, (value, name) => (isPlainText(value) ? value : `\${${name}}`));
  return {
    env: mapValues(env, (value, name) => (name in configured ? expansion.expand(value, own) : value)),
    expandLine: (line) => expansion.expand(line, inert),
  };
}

/** A scenario that was run, and what came of it. */
export interface Trial extends Observation, Pick<Payload, "spareBytes" | "fieldBytes"> {
  scenario: Scenario;
  /** Without its padding. */
  sample: SampleEvent;
  /** The hook wrote to the file that a guessed event names. */
  changedFile: boolean;
  /** The watched files that it changed, with their text. None for one that it removed. */
  written: Record<string, string | undefined>;
  /** The last of the scenario's stand-ins that it started. */
  ranStandIn?: StandIn;
  /** The caller never sends this event large. */
  staysSmall: boolean;
  /** What a package runner did not find in its cache, to follow "it needs". */
  uncached?: string;
  /** What its sandbox forbids, though any hook may do it. A clause. The trial then shows nothing for sure. */
  denial?: string;
  rejections?: DesktopUse["rejections"];
  session?: CallsOutcome;
  leftovers: ReturnType<Workspace["leftovers"]>;
}

/** The hook ended with bytes still to read, or its writer failed. */
export function leftUnread(trial: Trial): boolean {
  return !trial.timedOut && ((trial.unreadBytes ?? 0) > trial.spareBytes || trial.writerStatus !== 0);
}

export function takenBy(trial: Trial): number {
  return trial.bytes - (trial.unreadBytes ?? 0);
}

/** What the caller makes of the hook's reply. */
export function answerIn(trial: Trial, { caller, event, handling }: Setup): Promise<Answer> {
  const { exitStatus, stdout, stderr } = trial;
  return caller.readAnswer(event, { exitStatus, stdout: stdout.text, stderr: stderr.text }, handling);
}

/** Its line in the report. */
export function recordOf({ bytes, writerStatus, unreadBytes, exitStatus, scenario }: Trial): TrialRecord {
  const { delivery, world, guessed } = scenario;
  return {
    ...{ bytes, writerStatus, unreadBytes, exitStatus, stdin: delivery.stdin, pacing: delivery.pacing },
    ...(world.env && { env: { ...world.env } }),
    ...((guessed || scenario.event.guessed) && { guessed: true }),
    ...(world.secondRun && { secondRun: true }),
  };
}

/** The trial did not end, or left bytes for which the hook fails anyway, so nothing else can be read from it. */
export function isSpoilt(trial: Trial, settings: Settings): boolean {
  return (
    trial.timedOut ||
    (leftUnread(trial) && !tolerates(settings, "unread-stdin") && settings.failOn !== "harm")
  );
}
