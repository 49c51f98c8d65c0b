// Moves that arrange what a hook waits on outside its event: a repository, a program, a file or a variable.

import { basename, dirname, join, relative, resolve } from "node:path";
import { subjectsOf } from "../events/matching.js";
import { isRunner } from "../hook/target.js";
import { fileOfAction, isInProject } from "../model/action.js";
import { hasMadeUpWorld, isOddAction, type PushKind, type ScenarioEvent } from "../model/scenario.js";
import type { TraceStep } from "../model/trace.js";
import { type Location, lineKey, type StepOf, stepsOf, type Trace } from "../model/trace.js";
import { isUninstalled } from "../observe/missing-programs.js";
import { isAtGate, isAtStop } from "../observe/setup.js";
import { withoutLaunchers } from "../observe/tools.js";
import { projectOf } from "../run/firing.js";
import { isContained, isInTmux, realVariables, type Settings, searchPathOf } from "../run/trial.js";
import { isLaidInProject } from "../run/trial-files.js";
import { isSameLine, locationOf, type Script } from "../source/script.js";
import { environmentsOf, variablesIn } from "../source/variables.js";
import { findProgram, isFile, isInside } from "../support/files.js";
import { isJsonObject, type JsonPath, valueAt } from "../support/json.js";
import { isPlumbing } from "../support/shell.js";
import { assignmentsOf } from "../support/text.js";
import { inputsOf, isMarked, MARKED, withFields } from "./inputs.js";
import { comparisonMoves, type Move, moveTo, type Run } from "./moves.js";
import type { Proof } from "./proof.js";
import { eventValueOf, SAMPLE_REPOSITORY, shapeOf, toolOf } from "./seeds.js";

const MOST_ENVIRONMENTS = 8;
const GARBLED = '}) mytext: [" \n';

/** An interpreter with these arguments takes its code from the hook, or only tells its version. */
function runsOwnCode(args: readonly string[]): boolean {
  const operand = args.findIndex((word) => !/^-./.test(word));
  const options = operand === -1 ? args : args.slice(0, operand);
  const hasTask = (operand !== -1 && args[operand] !== "-") || options.includes("--test");
  return !hasTask || options.some((word) => /^-\w*[cepsE]$|^--(?:eval|print|input-type)/.test(word));
}

/** The programs that a run started or looked for, as far as they are work and no part of the hook. */
export function workIn(trace: Trace, { scripts, settings }: Proof): { at: Location; words: string[] }[] {
  const isOwn = (word: string, among: readonly Script[]): boolean =>
    among.some(({ path }) => path !== undefined && basename(path) === basename(word));
  // A guard's own script is what judges the event. To a commit or a finished turn, it may be one more check.
  const own = isAtGate(settings) && !settings.caller.sendsLines ? scripts : scripts.slice(0, 2);
  return stepsOf(trace, "started")
    .map(({ at, words }) => ({ at, words: withoutLaunchers(words) }))
    .filter(
      ({ words: [program, ...args] }) =>
        program && !isPlumbing(program) && !(isRunner(program) && runsOwnCode(args)),
    )
    .filter(
      ({ words }) => !words.slice(0, isRunner(words[0] ?? "") ? 4 : 1).some((word) => isOwn(word, own)),
    );
}

/** The absent fields that a run asked its event for. */
export function absentFieldsIn({ trace, event }: Run, settings: Settings): StepOf<"read">[] {
  const value = eventValueOf(settings, event);
  const isFree = (path: JsonPath): boolean =>
    valueAt(value, path) === undefined &&
    path.every((_, depth) => isJsonObject(valueAt(value, path.slice(0, depth)) ?? {}));
  return settings.caller.sendsLines ? [] : stepsOf(trace, "read").filter(({ field }) => isFree(field));
}

/** Whether a caller may send a field that this event lacks: an optional one, or any for a tool whose input is not known. */
export function maySend(field: readonly string[], event: ScenarioEvent, settings: Settings): boolean {
  const shape = shapeOf(settings);
  const { catalog } = settings.caller;
  if (catalog === undefined) return false;
  const name = toolOf(settings, event) ?? "";
  const isNameOnly = subjectsOf(catalog, shape).some((one) => one.name === name && !one.input);
  const hasAnyInput = shape.isOpen || isNameOnly || catalog.mcpName.test(name);
  const isInInput = field.length > 1 && field[0] === shape.tool?.input[0];
  return catalog.optionalFields?.includes(field.at(-1) ?? "") || (hasAnyInput && isInInput);
}

/** How a stand-in would take the place of a program that was started, and whether one can. */
export function playedAs([name = "", first]: readonly string[], settings: Settings) {
  const project = projectOf(settings);
  const program = name.includes("/") ? `./${relative(project, resolve(project, name))}` : name;
  const canPlay = name.includes("/")
    ? settings.target.project !== undefined && isInProject(program.slice(2))
    : findProgram(name, searchPathOf(settings)) !== undefined;
  return { program, argument: isRunner(program) ? first : undefined, canPlay };
}

/** The first step that names something which fits, as a file or in a program's words. */
export function stepNaming(trace: Trace, name: RegExp): TraceStep | undefined {
  const namesIn = (step: TraceStep): string[] =>
    step.kind === "started" ? step.words : step.kind === "touched" ? [step.path] : [];
  return trace.find((step) => namesIn(step).some((one) => name.test(one)));
}

/** A file that is opened on this line may be opened only to be written. */
export const writesAt = (trace: Trace, at: Location): boolean =>
  stepsOf(trace, "wrote").some((step) => isSameLine(step.at, at));

export const useOfGit = (trace: Trace) => stepNaming(trace, /^git$|\/\.git(?:\/|$)/);
export const useOfTranscript = (trace: Trace) =>
  stepNaming(trace, /\/transcript\.jsonl$/) ??
  stepsOf(trace, "read").find(
    ({ field, at }) =>
      field.join() === "transcript_path" && stepsOf(trace, "started").some((step) => isSameLine(step.at, at)),
  );

export function repositoryMoves(from: Run): Move[] {
  const last = from.event.repository ? undefined : useOfGit(from.trace.toReversed());
  return last ? [moveTo(from, `repository ${lineKey(last.at)}`, { repository: SAMPLE_REPOSITORY })] : [];
}

/** A commit's file is handed to a program, which may be a linter. */
function isCheckedByProgram({ trace, event: { repository } }: Run, proof: Proof): boolean {
  const { file, message } = repository ?? {};
  if (!proof.settings.caller.sendsLines || file === undefined || message !== undefined) return false;
  return workIn(trace, proof).some(({ words }) => words.some((word) => word.includes(file)));
}

/** The file's text is valid in no language, so that a parser or a linter really fails. */
export function garblingMoves(from: Run): Move[] {
  const input = inputsOf(from.event).find(({ text }) => text === MARKED.content);
  if (input === undefined || from.holds || hasMadeUpWorld(from.event)) return [];
  const file = fileOfAction(from.event.action) ?? from.event.repository?.file;
  return [moveTo(from, `garbled ${file}`, { ...input.with(GARBLED), garbled: "text" })];
}

/** The same for a file of the project's that a Stop gate, or the check that it starts, has read or run. */
export function breakingMoves(from: Run, { settings, scripts }: Proof): Move[] {
  if (!isAtStop(settings) || hasMadeUpWorld(from.event)) return [];
  const project = projectOf(settings);
  const used = from.trace.flatMap((step) =>
    step.kind === "touched" && !step.isAbsent ? step.path : step.at.file,
  );
  const isOfProject = (path: string): boolean =>
    isInside(path, project) && isFile(path) && path !== scripts[1]?.path;
  return [...new Set(used)]
    .filter(isOfProject)
    .slice(-2)
    .map((path) =>
      moveTo(from, `broken ${path}`, { files: { [relative(project, path)]: GARBLED }, garbled: "text" }),
    );
}

const OTHER_PUSHES: readonly PushKind[] = ["deleted", "forced", "new"];
const OTHER_CHANGES = ["modified", "deleted"] as const;

/** The same branch or file, in git's other kinds of push or of staged change, and under a name that some hooks forbid. */
export function changeMoves(from: Run): Move[] {
  const { action, repository } = from.event;
  if (from.holds || repository === undefined || isOddAction(from.event)) return [];
  if (action?.push !== undefined)
    return OTHER_PUSHES.map((pushKind) => moveTo(from, `${pushKind} ${action.push}`, { pushKind }));
  const changes = stepNaming(from.trace, /^--(?:diff-filter|name-status)/) ? OTHER_CHANGES : [];
  const { file = "" } = repository;
  const named = { ...repository, file: join(dirname(file), `my naïve ${basename(file)}`) };
  return [
    ...changes.map((change) => moveTo(from, `${change} ${file}`, { repository: { ...repository, change } })),
    ...(from.move === undefined ? [moveTo(from, "name", { repository: named, garbled: "name" })] : []),
  ];
}

/** What is always worth arranging. */
export function usualMoves(from: Run, proof: Proof, mayRefuse: boolean): Move[] {
  const { settings, scripts } = proof;
  const { trace, event } = from;

  const moves = comparisonMoves(from, settings);
  moves.push(...repositoryMoves(from));
  if (event.transcript === undefined && useOfTranscript(trace))
    moves.push(moveTo(from, "transcript", { transcript: { reply: "myreply" } }));

  const { standIns = [] } = event;
  if (isCheckedByProgram(from, proof)) moves.push(...garblingMoves(from));
  for (const { words } of workIn(trace, proof)) {
    const { program, argument, canPlay: isThere } = playedAs(words, settings);
    const others = standIns.filter((one) => one.program !== program);
    const isMissing = others.length === standIns.length && isUninstalled(program, settings, scripts);
    if (isMissing)
      moves.push(
        moveTo(from, `has ${program}`, { standIns: [...others, { program, fails: false, output: "" }] }),
      );
    const canPlay = isThere || (!program.includes("/") && others.length < standIns.length);
    const failing = { program, argument, fails: true, output: MARKED.output };
    if (mayRefuse && canPlay && !isMissing && !standIns.some(({ fails }) => fails))
      moves.push(moveTo(from, `fails ${program} ${failing.argument}`, { standIns: [...others, failing] }));
  }

  const { fields = [] } = event;
  const value = `myfield${fields.length}`;
  for (const { field } of absentFieldsIn(from, settings))
    if (maySend(field, event, settings))
      moves.push(moveTo(from, `field ${field}`, withFields(event, { path: field, value })));
  return moves;
}

/** Each file that a run has looked at is there, with a text that can be varied. */
export function fileMoves(from: Run, { settings, scripts }: Proof, onlyAbsent = false): Move[] {
  const { trace, event } = from;
  const project = projectOf(settings);
  return stepsOf(trace, "touched").flatMap(({ path, isAbsent, isFolder, at }) => {
    const file = isInside(path, project)
      ? relative(project, path)
      : path.replace(`${settings.host.home}/`, "~/");
    const isGiven =
      Object.keys(event.files ?? {}).some((other) => isInside(`/${other}`, `/${file}`)) ||
      (!isAbsent && (onlyAbsent || isMarked(file)));
    // Each trial has its own folders, and its own session.
    const isOutside =
      settings.isolate && isAbsent && !isLaidInProject(file) && !/\/hookproof-|-\w{12}\b/.test(file);
    if (isGiven || !(isInProject(file) || isOutside) || /^\.git\b/.test(file) || writesAt(trace, at))
      return [];
    if (scripts.some((one) => one.path === path)) return [];
    const laid = isFolder ? join(file, basename(MARKED.path)) : file;
    return moveTo(from, `file ${file}`, {
      files: { ...event.files, [laid]: file.endsWith(".json") ? "{}\n" : "myline\n" },
    });
  });
}

/** The variables that a run has tested, each set in turn. Only a sandbox makes that safe, but for those that lead to a scratch tmux. */
export function variableMoves(from: Run, { settings, scripts }: Proof): Move[] {
  const { trace, event } = from;
  const lines = new Set(trace.map(({ at }) => lineKey(at)));
  const set = { ...realVariables(settings), ...event.env };
  const tested = variablesIn(scripts).filter(
    ({ name, branches }) => !(name in set) && branches.some((site) => lines.has(lineKey(locationOf(site)))),
  );
  const likeliest = tested.map((variable) => ({ ...variable, values: variable.values.slice(0, 2) }));
  const safe = likeliest.filter(
    ({ name }) => isContained(settings) || (settings.desktop && isInTmux({ [name]: "1" })),
  );
  const environments = environmentsOf(safe).slice(0, MOST_ENVIRONMENTS);
  return environments.map((env) => moveTo(from, assignmentsOf(env), { env: { ...event.env, ...env } }));
}
