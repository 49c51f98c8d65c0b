// Words that several findings share.

import type { Caller } from "../callers/caller.js";
import { fileOfAction } from "../model/action.js";
import { adviceOn } from "../model/advice.js";
import type { PushKind, ScenarioEvent } from "../model/scenario.js";
import { isOddAction } from "../model/scenario.js";
import type { Language } from "../model/values.js";
import type { Settings, Trial } from "../run/trial.js";
import { entryOf, textsIn } from "../support/json.js";
import { assignmentsOf, counted, listed, shortened } from "../support/text.js";

/** Why a check that compares trials is skipped. */
export const LEAVES_UNREAD = "the hook leaves even a small event unread";
export const wrapIt = (settings: Settings): string => `wrap it with ${adviceOn("wrapper", settings)}.`;
/** It needs no import and no top-level await, so it fits a CommonJS script and an ES module alike. */
export const NODE_READ =
  'let event = "";\n  process.stdin.setEncoding("utf8").on("data", (part) => { event += part; }).on("end", () => main(event));';

export function readItAll(settings: Settings): Fixes {
  return {
    shell:
      "Read the whole event first, before any exit:\n  event=$(cat)\nor, if it is not needed:\n  [ -t 0 ] || cat >/dev/null",
    node: `Read the whole event first, before any exit:\n  ${NODE_READ}`,
    python: "Read the whole event first, before any exit:\n  event = sys.stdin.buffer.read()",
    other: `Read stdin to its end before any exit, or ${wrapIt(settings)}`,
  };
}

/** "The hook", with the variables under which it did so. */
export function subjectOf({ scenario: { world } }: Trial): string {
  if (world.secondRun) return "On its second run in the same folders, the hook";
  return world.env === undefined ? "The hook" : `With ${assignmentsOf(world.env)}, the hook`;
}

export function sizeOf(trial: Trial): string {
  return counted(trial.bytes, "byte");
}

/** The caller, to open a sentence with. */
export function callerOf({ caller }: Settings): string {
  return caller.name === "generic" ? "The caller" : caller.title;
}

/** The caller itself, or all that it stands for, as far as `describe` has something to say of them. */
export function callersWith(
  settings: Settings,
  describe: (caller: Caller) => string | false | undefined,
): string {
  return listed((settings.caller.standsFor ?? [settings.caller]).flatMap((caller) => describe(caller) || []));
}

/** Why nothing more can be checked after a trial that stalled. */
export function neverRan({ timedOut }: Trial): string {
  return `the hook never ${timedOut ? "ended" : "started"}`;
}

/** The start of its stdout, on one line. */
export function printedBy({ stdout }: Trial): string {
  return shortened(stdout.text.trim().replace(/\s+/g, " "), 120);
}

/** Advice for each language. */
export type Fixes = Partial<Record<Language, string>> & { other: string };

const PUSHES: Readonly<Record<PushKind, string>> = {
  first: "a push to",
  last: "a push to",
  new: "a first push to",
  deleted: "the deletion of",
  forced: "a forced push to",
  tag: "the push of a tag in place of",
};

/** An event in a few words, for a message. */
export function phraseOf(event: ScenarioEvent): string {
  const { action = {}, given, fields = [], repository, standIns = [], files, env, rule, guessed } = event;
  const quoted = (text: unknown): string => JSON.stringify(shortened(String(text).trim(), 120));
  const path = fileOfAction(action);
  const text = action.command ?? action.prompt ?? action.commitMessage ?? action.event;
  const tool = guessed && textsIn(given ?? {})[0]?.value;
  const field = fields.find((one) => one.path.join(".") === rule?.input);
  const whole = given === undefined ? "an ordinary event" : shortened(JSON.stringify(given), 160);
  const main =
    (text && quoted(text)) ??
    (action.push && `${PUSHES[event.pushKind ?? "first"]} ${action.push}`) ??
    (path && `${action.read ? "a read of" : action.edit ? "an edit of" : "a write to"} ${quoted(path)}`) ??
    (tool ? `a use of ${tool}` : whole);
  const changed: Record<string, [name: string, text: unknown]> = {
    content: ["the text", action.content],
    added: ["the added text", repository?.added],
    file: ["a change to", repository?.file],
    branch: ["the branch", repository?.branch],
    message: ["the message", repository?.message],
    transcript: ["the reply", event.transcript?.reply],
  };
  const [name, value] = entryOf(changed, rule?.input ?? "") ?? [];
  const details = [
    ...(name ? [`${name} ${quoted(value)}`] : []),
    ...(repository && !text && !action.push && !isOddAction(event) && !((rule?.input ?? "") in repository)
      ? ["changes in the repository"]
      : []),
    ...(event.garbled === "name" ? [`the file ${quoted(repository?.file)}`] : []),
    ...(event.garbled === "text" ? [`a syntax error in ${Object.keys(files ?? {})[0] ?? "the file"}`] : []),
    ...(repository?.change ? [`the file ${repository.change}`] : []),
    ...(field ? [`${field.path.at(-1)} ${quoted(field.value)}`] : []),
    ...standIns.flatMap(({ program, argument, fails }) =>
      fails ? `a failing ${[program, argument].filter(Boolean).join(" ")}` : [],
    ),
    ...Object.keys((guessed && !event.garbled && files) || {}).map((file) => `the file ${file}`),
    ...(env ? [assignmentsOf(env)] : []),
  ];
  return details.length === 0 ? main : `${main} with ${listed(details)}`;
}

/** A pattern or a text, with each backslash as it is written. */
export const quotedCode = (text: string): string =>
  JSON.stringify(shortened(text, 120)).replaceAll("\\\\", "\\");

/** Why a project's hook has no verdict where it cannot import a package. */
export const doubtOfPackage = (
  name: string | undefined,
  { mayLackPrograms }: Settings,
): string | undefined =>
  name && mayLackPrograms ? `it needs the package ${name}, which this machine does not have` : undefined;
