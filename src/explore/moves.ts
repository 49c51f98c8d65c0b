// What to send next, from what one traced run has shown.

import { join } from "node:path";
import { subjectsOf } from "../events/matching.js";
import type { ScenarioEvent } from "../model/scenario.js";
import { type Comparison, lineKey, type StepOf, stepsOf, type Trace } from "../model/trace.js";
import type { Traced } from "../observe/tracer.js";
import { projectOf } from "../run/firing.js";
import type { Settings } from "../run/trial.js";
import { ANY_WORD, examplesOf, filled } from "../source/patterns.js";
import { isSameLine } from "../source/script.js";
import { isFolder } from "../support/files.js";
import { fairSample } from "../support/maps.js";
import { preferring } from "../support/order.js";
import { type Input, inputsBehind, inputsOf, isMarked, placementsFor } from "./inputs.js";
import { fires } from "./proof.js";
import { choicesOf, shapeOf } from "./seeds.js";

/** A traced run of a guessed event. */
export interface Run extends Traced {
  event: ScenarioEvent;
  tool: string | undefined;
  reaction: string;
  /** It refuses or asks, whether or not its caller takes that. */
  holds: boolean;
  move?: Move;
}

/** One change to a run's event. */
export interface Move {
  from: Run;
  /** Equal moves from other runs are not made again. */
  key: string;
  /** Tried in turn, until one has the effect that is wanted. */
  events: ScenarioEvent[];
  /** The comparison that it is to make true, and the text that should do so. */
  aim?: { comparison: Comparison; example: string; isFromSource?: boolean };
  runs: Run[];
}

export type AimedMove = Move & Required<Pick<Move, "aim">>;

const MOST = { placements: 3, inputs: 3, comparisons: 1000, growth: 6_000_000 };

export const ruleKey = ({ at, pattern }: Pick<Comparison, "at" | "pattern">): string =>
  `${lineKey(at)} ${pattern}`;

/** The run came out otherwise than the one that it was made from. */
export const hasEffect = ({ move, reaction }: Run): boolean =>
  move !== undefined && reaction !== move.from.reaction;

export const moveTo = (from: Run, key: string, change: Partial<ScenarioEvent>): Move => ({
  from,
  key,
  events: [{ ...from.event, ...change }],
  runs: [],
});

/** The keys of the comparisons for which a move was made whose runs fit. */
export const rulesWhere = (moves: readonly Move[], fit: (runs: Run[]) => boolean): Set<string> =>
  new Set(moves.flatMap(({ aim, runs }) => (aim && fit(runs) ? ruleKey(aim.comparison) : [])));

/** An equality has no direction, so the event's text may stand on either side. */
export function comparisonsIn({ trace, event }: Run): Comparison[] {
  const inputs = inputsOf(event);
  const turned = (one: Comparison): Comparison =>
    one.syntax === "equal" &&
    one.subject !== undefined &&
    !isMarked(one.subject) &&
    (isMarked(one.pattern) ||
      inputsBehind(one.subject, inputs).length < inputsBehind(one.pattern, inputs).length)
      ? { ...one, subject: one.pattern, pattern: one.subject }
      : one;
  return stepsOf(trace, "compared").map(turned);
}

export const metIn = (run: Run): Set<string> =>
  new Set(comparisonsIn(run).flatMap((one) => (one.result ? ruleKey(one) : [])));

/** Whether a move's comparison came out true in a run, or the run went another way where that cannot be seen. */
export function isMet(run: Run): boolean {
  const { aim, from } = run.move as Move;
  if (aim === undefined || hasEffect(run) || metIn(run).has(ruleKey(aim.comparison))) return true;
  const before = linesIn(from.trace);
  return aim.comparison.result === undefined && [...linesIn(run.trace)].some((line) => !before.has(line));
}

export const statementKey = ({ at, word }: StepOf<"ran">): string => `${lineKey(at)} ${word}`;
export const linesIn = (trace: Trace): Set<string> => new Set(stepsOf(trace, "ran").map(statementKey));

/** For each alternative of each comparison that came out false, events in which it should be true. */
export function comparisonMoves(from: Run, settings: Settings): Move[] {
  const met = metIn(from);
  const [inputs, choices] = [inputsOf(from.event), choicesOf(settings, from.event)];
  const tool = choices.filter(({ name }) => name === shapeOf(settings).tool?.name.join("."));

  const words = inputs.flatMap(({ text }) => text.split(/\s+/));
  // In a list of the event's own words, none is a pattern.
  const isOfEvent = ({ syntax, subject = "", pattern }: Comparison): boolean =>
    isMarked(pattern) ||
    (syntax === "equal" && words.includes(pattern) && words.includes(subject) && !isMarked(subject));
  const unmet = comparisonsIn(from).filter((one) => !met.has(ruleKey(one)) && !isOfEvent(one));
  // Where each word is held against a pattern, a marker is the one to give up.
  return preferring(fairSample(unmet, MOST.comparisons), (one) => isMarked(one.subject)).flatMap(
    (comparison) => {
      const { subject, syntax } = comparison;
      if (syntax === "above") return growthMoves(from, comparison, inputs);
      const behind =
        subject === undefined
          ? likelySubjects(from, comparison, inputs)
          : inputsBehind(subject, [...inputs, ...choices]);
      // A hook may search the whole event for a tool's name.
      const maySeeTool = subject?.startsWith("{") ?? isRead(tool[0], from);
      const likeliest = [...behind.slice(0, MOST.inputs), ...(maySeeTool ? tool : [])];
      return movesFor(from, comparison, likeliest, settings);
    },
  );
}

const isRead = (input: Input | undefined, { trace }: Run): boolean =>
  stepsOf(trace, "read").some(({ field }) => input?.name.startsWith(field.join(".")));

/** What a program may be comparing, where the trace does not show that. One that is given a file searches what that holds. */
function likelySubjects(from: Run, { at }: Comparison, inputs: readonly Input[]): Input[] {
  if (stepsOf(from.trace, "touched").some((step) => isSameLine(step.at, at)))
    return inputs.filter(({ kind }) => kind === "content" || kind === "prompt").reverse();
  const searchesLog = stepsOf(from.trace, "started").some(
    (step) => isSameLine(step.at, at) && step.words.some((word) => word.startsWith("--grep")),
  );
  if (searchesLog) return inputs.filter(({ name }) => name === "message");
  const readsFields = stepsOf(from.trace, "read").length > 0;
  return inputs.filter((input) => input.kind !== "word" || !readsFields || isRead(input, from));
}

export function movesFor(
  from: Run,
  comparison: Comparison,
  inputs: readonly Input[],
  settings: Settings,
  isFromSource = false,
): Move[] {
  const { subject } = comparison;
  const shortened = (example: string): string =>
    (example.startsWith("/") && isFolder(example) ? join(example, "/") : example)
      .replace(`${projectOf(settings)}/`, "")
      .replace(`${settings.host.home}/`, "~/");
  return (inputs.length === 0 ? [] : examplesOf(comparison, ANY_WORD)).map((example) => {
    const events = inputs.flatMap((input) =>
      (input.isChoice
        ? choicesFor(input, filled(example, ANY_WORD), settings)
        : placementsFor(comparison, input, input.kind === "path" ? shortened(example) : example, subject)
      )
        .map((text): ScenarioEvent => ({ ...input.with(text), rule: { ...comparison, input: input.name } }))
        .filter((event) => fires(settings, event) || (!input.isChoice && !fires(settings, from.event)))
        .slice(0, inputs.length > 1 ? MOST.placements - 1 : MOST.placements),
    );
    const key = `${ruleKey(comparison)} ${example} ${inputs[0]?.name}`;
    return { from, key, events, aim: { comparison, example: filled(example), isFromSource }, runs: [] };
  });
}

/** A tool's name must be one that the caller has, or one of a server's. */
function choicesFor({ name, text }: Input, example: string, settings: Settings): string[] {
  const { catalog } = settings.caller;
  const shape = shapeOf(settings);
  const isName = (word: string): boolean => /^[\w:.-]+$/.test(word) && word !== text;
  if (catalog === undefined || name !== shape.tool?.name.join(".")) return [example].filter(isName);
  const words = example.split(/[^\w:-]+/);
  const known = subjectsOf(catalog, shape).flatMap((tool) => (words.includes(tool.name) ? tool.name : []));
  const ofServers = [
    example,
    `${example}${ANY_WORD}`,
    `${example}__${ANY_WORD}`,
    (/^.*(?:__|:)|^mcp_[^_]+_/.exec(text)?.[0] ?? "") + example,
  ];
  const possible = ofServers.filter((tool) => shape.isOpen || catalog.mcpName.test(tool));
  return [...known, ...possible.slice(0, 1)].filter(isName);
}

/** A number that is too small may be the length of a text, or its count of lines. */
function growthMoves(from: Run, comparison: Comparison, inputs: readonly Input[]): Move[] {
  const count = Number(comparison.pattern) + 1;
  const grown = (input: Input): ScenarioEvent[] => {
    const texts = [input.text, input.text.trim()];
    const isAsked = (measure: (text: string) => number): boolean =>
      texts.map(measure).includes(Number(comparison.subject));
    const ofLines = isAsked((text) => text.split("\n").length) ? count : 0;
    const times = isAsked((text) => text.length) ? Math.ceil(count / 2) : ofLines;
    return times === 0 || input.kind === "path"
      ? []
      : [input.with(input.text + (input.kind === "content" ? "x\n" : " x").repeat(times))];
  };
  const events = count > 2 && count < MOST.growth ? inputs.flatMap(grown) : [];
  return [{ from, key: ruleKey(comparison), events, aim: { comparison, example: String(count) }, runs: [] }];
}
