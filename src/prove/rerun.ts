// The short command that shows a finding again.

import { fires } from "../explore/proof.js";
import type { Action } from "../model/action.js";
import { ACTION_OPTIONS } from "../model/action.js";
import { flagsOf } from "../model/flags.js";
import type { FindingCode } from "../model/names.generated.js";
import { hasMadeUpWorld, inPlainWorld } from "../model/scenario.js";
import type { Settings } from "../run/trial.js";
import { shown } from "../support/files.js";
import { visibleShellQuote } from "../support/shell.js";
import type { CodedFault } from "./engine.js";
import { actionOf } from "./exploring.js";

/** One call with a small event shows these. */
const OF_ONE_CALL: readonly FindingCode[] = [
  ...(["cannot-start", "crashes", "cannot-block", "bad-output", "wrong-decision"] as const),
  ...(["content-sensitive", "misreads-event", "hidden-error", "lost-message"] as const),
];
/** These change what is shown or stored, and not what is found. */
const OF_THE_REPORT = /^--(?:jobs|only|cases|write-baseline|ignore|real)$/;
const OF_A_RUN = /^--(?:user|trust|config|env|timeout)$/;
const LONGEST_ACTION = 120;

const commandOf = (...words: (string | readonly string[])[]): string =>
  ["probe", ...words.flat()].map(visibleShellQuote).join(" ");

/** The folder or file to scan, and a part of the command that tells this hook from others. */
function placeWords({ target }: Settings, withHook = true): string[] {
  const path = shown(target.project ?? target.pluginRoot ?? target.origin?.file ?? ".");
  const script = target.command
    .match(/[\w.-]+(?=["']?(?:\s|$))(?<=\/[\w.-]+)/g)
    ?.find((name) => name !== "null");
  const only = ["--only", script ?? /\w+/.exec(target.command)?.[0] ?? ""];
  return [...(path === "." ? [] : [path]), ...(withHook ? only : [])];
}

/** Undefined where the action is too long to read. */
function runCommandOf(action: Action, settings: Settings, withHook = true): string | undefined {
  const own = flagsOf(ACTION_OPTIONS, action).flat();
  const flags = (settings.flags ?? []).filter(([name = ""]) => OF_A_RUN.test(name)).flat();
  if (settings.front !== "scan" || own.join(" ").length > LONGEST_ACTION || action.payload || action.input)
    return undefined;
  return commandOf(
    "run",
    placeWords(settings, withHook),
    "--caller",
    settings.caller.name,
    own,
    flags,
    "--trace",
  );
}

const findingFlagsOf = ({ flags = [] }: Settings): string[] =>
  flags.filter(([name = ""]) => !OF_THE_REPORT.test(name)).flat();

/** `action` is absent where the case needs more than that. */
export function rerunOfCase(
  name: string,
  action: Action | undefined,
  settings: Settings,
): string | undefined {
  if (settings.front !== "scan") return undefined;
  const only = name.length > LONGEST_ACTION ? [] : ["--only", name];
  return (
    (action && runCommandOf(action, settings, false)) ??
    commandOf("scan", placeWords(settings, false), "--cases", only, findingFlagsOf(settings))
  );
}

export function rerunOf({ code, trial }: CodedFault, settings: Settings): string | undefined {
  const { front, target } = settings;
  const flags = findingFlagsOf(settings);
  if (front === "nix") return undefined;
  if (front === "probe")
    return commandOf(
      flags,
      target.launch.kind === "exec" ? argumentsOf(target.launch.argv) : ["--shell", target.command],
    );
  const { event, delivery } = trial.scenario;
  const isOneCall = OF_ONE_CALL.includes(code) && inPlainWorld(trial.scenario) && delivery.pacing === "ready";
  const isOwn = isOneCall && !(event.given ?? event.repository ?? event.transcript ?? event.pushKind);
  const action = event.action
    ? actionOf(event, settings)
    : event.rule
      ? undefined
      : { event: settings.event };
  const run =
    isOwn && action && !hasMadeUpWorld(event) && fires(settings, { action })
      ? runCommandOf(action, settings)
      : undefined;
  return run ?? commandOf("scan", placeWords(settings), flags);
}

/** A bare name would be looked up on PATH, or taken for a subcommand. */
function argumentsOf(argv: readonly string[]): string[] {
  const words = argv.map((word) => (shown(word) === word ? word : `./${shown(word)}`));
  return words.length > 1 ? ["--", ...words] : words;
}
