// Why a pattern of the hook's does not fire for the very text that it is about.

import { phraseOf, quotedCode } from "../describe/phrases.js";
import type { ScenarioEvent } from "../model/scenario.js";
import type { Comparison, Location } from "../model/trace.js";
import { isHeldBack, meaningOf } from "../observe/meaning.js";
import { reactionIn } from "../observe/reactions.js";
import { misreadingOf } from "../source/misreadings.js";
import type { TextPattern } from "../source/patterns.js";
import { ANY_WORD, examplesOf, filled, matches, signsNeededBy } from "../source/patterns.js";
import { waitsOn } from "../source/refusals.js";
import { isSameLine } from "../source/script.js";
import type { Node } from "../source/tree.js";
import { groupBy } from "../support/maps.js";
import { findInTurn } from "../support/tasks.js";
import { type Exploration, explorationOf, plainTrialOf } from "./explore.js";
import { inputsOf, placementsFor, ruleInputOf } from "./inputs.js";
import { listsOf } from "./lists.js";
import { type AimedMove, comparisonsIn, hasEffect, isMet, metIn, type Run, ruleKey } from "./moves.js";
import { type Proof, reactionTo, tryEvent } from "./proof.js";
import { isRule, literalOf, placeOfPattern, ruleMovesIn, writingOf } from "./rules.js";

export interface DeadRule {
  /** A clause about the rule. */
  why: string;
  cure: string;
  event: ScenarioEvent;
  at: Location;
  pattern?: string;
  isWarning?: boolean;
}

type Cause = Omit<DeadRule, "at">;

/** One pattern of the hook's, and all that was sent to meet it. */
interface TriedRule {
  comparison: Comparison;
  moves: [AimedMove, ...AimedMove[]];
  /** The first run that was made for it. */
  run: Run;
  /** A refusal waits on it. */
  isRule: boolean;
}

const MOST_RULES = 8;

export async function deadPatternsIn(proof: Proof): Promise<DeadRule[]> {
  const exploration = await explorationOf(proof);
  const dead: DeadRule[] = [];
  for (const rule of triedRulesIn(exploration)) {
    const cause = dead.length < MOST_RULES ? await causeOf(rule, proof, exploration) : undefined;
    const { comparison } = rule;
    const { pattern } = comparison;
    const at = placeOfPattern(comparison, proof);
    const isNew = !dead.some((other) => other.pattern === pattern && isSameLine(other.at, at));
    const found =
      cause && !(await reactsTo(cause.event, rule, proof))
        ? cause
        : await behindQuestion(rule, proof, exploration);
    if (found && isNew) dead.push({ ...found, at, pattern });
  }
  return [...dead, ...(await unreadLastRule(proof, exploration))];
}

/** The shell's `read` fails on a last line with no newline, so a loop compares every line of a list but that. */
async function unreadLastRule(proof: Proof, exploration: Exploration): Promise<DeadRule[]> {
  const rules = triedRulesIn(exploration);
  const ruleFor = (text = ""): TriedRule | undefined =>
    rules.find(({ comparison }) => text.trim() !== "" && comparison.pattern.includes(text.trim()));
  for (const { path, lines } of listsOf(proof)) {
    const [before = "", last = ""] = lines.slice(-2);
    const sibling = ruleFor(before);
    if (!sibling?.isRule || !/^[^#]/.test(last) || ruleFor(last)) continue;
    const pattern = sibling.comparison.pattern.replace(before.trim(), () => last);
    const [event] = eventsFor({ ...sibling.comparison, pattern }, sibling);
    if (event === undefined || (await reactsTo(event, sibling, proof))) continue;
    const why = "it is the last line of its file, has no newline after it, and is never read";
    const at = { file: path, line: lines.length };
    return [{ event, why, cure: "End the file with a newline.", at, pattern: last }];
  }
  return [];
}

function triedRulesIn(exploration: Exploration): TriedRule[] {
  const tried = ruleMovesIn(exploration).filter(({ runs }) => runs.length > 0);
  return [...groupBy(tried, ({ aim }) => ruleKey(aim.comparison)).values()].map((moves) => {
    const [{ aim, runs }] = moves;
    const { comparison } = aim;
    return { comparison, moves, run: runs[0] as Run, isRule: isRule(comparison, exploration) };
  });
}

async function causeOf(rule: TriedRule, proof: Proof, exploration: Exploration): Promise<Cause | undefined> {
  const runs = rule.moves.flatMap((move) => move.runs);
  const cause = joined(rule, proof) ?? (await misread(rule, proof));
  const wasTrue = exploration.runs.some((run) => metIn(run).has(ruleKey(rule.comparison)));
  const isWanted = rule.isRule || exploration.unreached.length > 0;
  if (cause !== undefined || hasEffect(rule.run)) return cause;
  // A guess may also be refused for another reason, before it gets to the rule.
  if (runs.some(hasEffect))
    return wasTrue || runs.some((run) => hasEffect(run) && comparedBy(rule, run).length > 0)
      ? undefined
      : (signsChanged(rule) ?? signBefore(rule, exploration));
  if (runs.some(isMet)) return shadowed(rule);
  return (
    (isWanted ? changed(rule) : undefined) ??
    shadowed(rule) ??
    (await onlyRelative(rule, proof)) ??
    cutUp(rule, exploration) ??
    signsChanged(rule) ??
    signBefore(rule, exploration)
  );
}

/** Events that differ from the one from which a rule was tried by holding an example of `pattern`. */
function eventsFor(pattern: TextPattern, { comparison, moves, run: { event } }: TriedRule): ScenarioEvent[] {
  const input = inputsOf(moves[0].from.event).find(({ name }) => name === event.rule?.input);
  // An example is only a guess where a pattern looks ahead or behind.
  const examples = examplesOf(pattern, ANY_WORD).filter((example) => matches(pattern, filled(example)));
  return examples.flatMap((example) => {
    const [text] = input ? placementsFor(pattern, input, example, comparison.subject) : [];
    return input && text ? { ...input.with(text), rule: event.rule } : [];
  });
}

/** In a plain trial, beside the event from which the rule was tried. */
async function reactsTo(event: ScenarioEvent, { moves }: TriedRule, proof: Proof): Promise<boolean> {
  const reaction = await reactionTo(proof, event);
  return reaction !== (await reactionIn(await plainTrialOf(proof, moves[0].from), proof.settings));
}

/** The hook reacts to the text that its tool takes the pattern for, and not to the text that its author means. */
async function misread(rule: TriedRule, proof: Proof): Promise<Cause | undefined> {
  const { comparison, moves } = rule;
  const written = writingOf(comparison, proof.scripts)?.text;
  const misreading = misreadingOf(comparison, written ?? comparison.pattern);
  if (misreading === undefined) return undefined;
  const { meant, taken, cure, isOfSyntax, fitsInPart } = misreading;
  const isOfShell = proof.scripts.some(
    ({ file, language }) => file === comparison.at.file && language === "shell",
  );
  if (fitsInPart ? !isOfShell : !isOfSyntax && moves[0].runs.some(hasEffect)) return undefined;
  const reacts = (event: ScenarioEvent): Promise<boolean> => reactsTo(event, rule, proof);
  const ofTaken = taken.flatMap((pattern) => eventsFor(pattern, rule)[0] ?? []);
  const instead = await findInTurn(ofTaken, reacts);
  if (!instead && !(isOfSyntax && rule.isRule)) return undefined;
  const event = await findInTurn(eventsFor(meant, rule).slice(0, 3), async (one) => !(await reacts(one)));
  if (!event) return undefined;
  const why = `the program that tests it reads the pattern in another way than it is meant${instead ? `, and reacts to ${phraseOf(instead)} instead` : ""}`;
  return { event, why, cure, isWarning: isOfSyntax && !rule.isRule };
}

/** Python makes one string of two with no comma between them, and here that makes one word of two. */
function joined(rule: TriedRule, { scripts }: Proof): Cause | undefined {
  const { comparison } = rule;
  const [literal, list] = literalOf(comparison, scripts)?.placed ?? [];
  const stringsIn = (node?: Node): string[] =>
    node?.children.flatMap(({ kind, text }) => (kind === "string" ? text : [])) ?? [];
  const [start = "", rest = ""] = stringsIn(literal);
  const first = { ...comparison, pattern: start };
  const isInList = list?.kind === "other" && stringsIn(list).length > 1;
  const isOnTwoLines =
    comparison.syntax !== "regex" && literal?.children.some(({ line }) => line !== literal.line);
  const isOneWord =
    rule.isRule &&
    isInList &&
    /\w$/.test(examplesOf(first)[0] ?? "") &&
    !start.endsWith("|") &&
    (/^(?:\\b)?\(?(?:\?:)?[a-z]{2}/i.test(rest) || (isOnTwoLines && /^\S/.test(rest)));
  const [event] = isOneWord ? eventsFor(first, rule) : [];
  const why = "it is two patterns, which a missing comma joins";
  return event && { event, why, cure: "Put a comma between them." };
}

const comparedBy = ({ comparison }: TriedRule, run: Run): string[] =>
  comparisonsIn(run).flatMap((one) =>
    ruleKey(one) === ruleKey(comparison) && one.syntax !== "above" ? (one.subject ?? []) : [],
  );

/** The comparison got the example, and yet came out false. */
function changed(rule: TriedRule): Cause | undefined {
  const { comparison, moves, run } = rule;
  const example = moves[0].aim.example.trim();
  for (const subject of comparedBy(rule, run)) {
    if (matches(comparison, subject)) {
      const why = `it is given ${quotedCode(subject)}, and the tool does not take that for a match`;
      const cure =
        "Use only what this tool has: grep has no \\d, and JavaScript's `in` looks at a list's indices.";
      return { event: run.event, why, cure };
    }
    if (matches({ ...comparison, ignoresCase: true }, subject) && !subject.includes(example)) {
      const why = `the text is changed to ${quotedCode(subject)} before the test`;
      return { event: run.event, why, cure: "Write the pattern in the case that the text has by then." };
    }
  }
  return undefined;
}

/** It would fit, but for a sign at one end that the text has gained or lost by then, such as a dot or a colon. */
function signsChanged(rule: TriedRule): Cause | undefined {
  const { comparison, run } = rule;
  const trimmed = (text: string): string => text.replace(/^\W+|\W+$/g, "");
  const isPlain = comparison.syntax === "equal" || comparison.syntax === "prefix";
  const bare = { ...comparison, pattern: trimmed(comparison.pattern) };
  const sent = ruleInputOf(run.event)?.text ?? "";
  const isSent = sent.includes(comparison.pattern);
  // The caller may have added the sign, as in a patch, and then the rule is about another part of the event.
  const isCallers = (text: string): boolean =>
    text.startsWith("/") || (!sent.includes(text) && JSON.stringify(run.trial.sample).includes(text));
  const subject = comparedBy(rule, run).find((text) => matches(bare, trimmed(text)) && !isCallers(text));
  if (!rule.isRule || !isPlain || !isSent || bare.pattern.length < 3 || subject === undefined)
    return undefined;
  const why = `for such an event the test is given ${quotedCode(subject)}`;
  return { event: run.event, why, cure: "Write the pattern as the text is by then." };
}

/** It must fit at the start, where every text that it is given has a sign, such as the plus of a diff. */
function signBefore(rule: TriedRule, { runs }: Exploration): Cause | undefined {
  const { comparison, isRule } = rule;
  if (!isRule) return undefined;
  const given = runs.flatMap((run) => comparedBy(rule, run).map((subject) => ({ run, subject })));
  const first = given.find(
    ({ subject }) => /^[^\w\s/]/.test(subject) && matches(comparison, subject.slice(1)),
  );
  if (first === undefined) return undefined;
  const { run, subject } = first;
  if (given.some((one) => one.subject[0] !== subject[0] || matches(comparison, one.subject)))
    return undefined;
  const why = `for such an event the test is given ${quotedCode(subject)}`;
  return {
    event: run.event,
    why,
    cure: `Take the ${quotedCode(subject.slice(0, 1))} off first, or let the pattern allow for it.`,
  };
}

/** It needs a sign at which the hook has cut the text before the test. */
function cutUp(rule: TriedRule, { runs }: Exploration): Cause | undefined {
  const { event } = rule.run;
  const sent = ruleInputOf(event)?.text ?? "";
  const [piece] = comparedBy(rule, rule.run).filter((subject) => subject !== "" && sent.includes(subject));
  const all = runs.flatMap((run) => comparedBy(rule, run));
  const isCut = (sign: string): boolean =>
    sent.includes(sign) && !all.some((subject) => subject.includes(sign));
  const sign = piece !== undefined && rule.isRule ? signsNeededBy(rule.comparison).find(isCut) : undefined;
  if (piece === undefined || sign === undefined) return undefined;
  const why = `it needs a ${quotedCode(sign)}, and is given only a piece of the text with none, such as ${quotedCode(piece)}`;
  return { event, why, cure: "Compare it with the whole text." };
}

/** For each of its examples, an earlier comparison is met and ends the matter. */
function shadowed({ moves, run, isRule }: TriedRule): Cause | undefined {
  const [winner, ...others] = moves.map(winnerOver);
  if (winner === undefined || others.includes(undefined) || !isRule) return undefined;
  const why = `the earlier rule ${quotedCode(winner.pattern)} takes all that it is meant for`;
  return { event: run.event, why, cure: "Put the narrower rule first.", isWarning: true };
}

/** An earlier rule that only asks may stand in the way of one that denies. */
async function behindQuestion(
  rule: TriedRule,
  proof: Proof,
  { sites }: Exploration,
): Promise<Cause | undefined> {
  if (!rule.run.holds) return undefined;
  const mayDeny = sites.some(
    (site) =>
      !/\bask\b/.test(site.node.text) && (site.tests.length === 0 || waitsOn(site, rule.comparison.at)),
  );
  const cause = mayDeny ? shadowed(rule) : undefined;
  return cause && (await meaningOf(await plainTrialOf(proof, rule.run), proof.settings.event)) === "ask"
    ? cause
    : undefined;
}

function winnerOver({ aim, from, runs }: AimedMove): Comparison | undefined {
  const [run] = runs as [Run];
  const all = comparisonsIn(run);
  const index = all.findIndex((one) => ruleKey(one) === ruleKey(aim.comparison));
  // Where a `case` does not show its word, all of its patterns are listed, even those that were not tried.
  const wasTried = index !== -1 && (aim.comparison.subject !== undefined || aim.comparison.syntax !== "glob");
  const text = ruleInputOf(run.event)?.text ?? "";
  const wins = (one: Comparison): boolean =>
    !metIn(from).has(ruleKey(one)) && (one.result ?? matches(one, text)) && matches(one, aim.example);
  return wasTried ? undefined : all.slice(0, index === -1 ? undefined : index).findLast(wins);
}

/** It fits a path from the project's folder, and the caller sends whole ones. */
async function onlyRelative({ run: { event } }: TriedRule, proof: Proof): Promise<Cause | undefined> {
  const { settings } = proof;
  if (!/^(?:path|push)$/.test(event.rule?.input ?? "")) return undefined;
  if (!(await isHeldBack(await tryEvent(proof, event, { isShortened: true }), settings))) return undefined;
  const why = `it fits only ${event.action?.push ? "a branch's bare name" : "a relative path"}, and ${settings.caller.title} sends the whole one`;
  return { event, why, cure: "Cut off the start before the test, or let the pattern allow for it." };
}
