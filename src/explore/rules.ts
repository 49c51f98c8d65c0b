// Each way in which a hook can refuse or ask, and whether a run got there.

import { phraseOf } from "../describe/phrases.js";
import { isScript } from "../hook/target.js";
import type { RuleRecord } from "../model/report.js";
import { isOddAction } from "../model/scenario.js";
import { type Comparison, type Location, lastLineOf, lineKey } from "../model/trace.js";
import { isHeldBack } from "../observe/meaning.js";
import { isAtGate, isAtStop } from "../observe/setup.js";
import { type Refusal, waitsOn } from "../source/refusals.js";
import { isSameLine, linesAt, locationOf, type Script, type SourceSite, sitesIn } from "../source/script.js";
import type { Node } from "../source/tree.js";
import { shortened } from "../support/text.js";
import { type Exploration, explorationOf, isReached, plainTrialOf } from "./explore.js";
import { ruleInputOf } from "./inputs.js";
import { listsOf } from "./lists.js";
import { type AimedMove, hasEffect, isMet, type Move, ruleKey, rulesWhere } from "./moves.js";
import type { Proof } from "./proof.js";

/** The literal in which a pattern is written. Rules in a table share the line of their comparison. */
export function literalOf({ at, pattern }: Comparison, scripts: readonly Script[]): SourceSite | undefined {
  const bare = (text: string): string => text.replaceAll("\b", "b").replace(/[\\"'*]/g, "");
  const distanceTo = (site: SourceSite): number =>
    Math.abs(site.node.line - at.line) + (site.script.path === at.file ? 0 : 10_000);
  return sitesIn(scripts, "string", "pattern", "glob")
    .filter(({ node }) => bare(node.text) === bare(pattern))
    .sort((a, b) => distanceTo(a) - distanceTo(b))[0];
}

/** A pattern as its source has it, before its language took escapes off. It may be put together from several strings. */
export function writingOf(
  comparison: Comparison,
  scripts: readonly Script[],
): { site: SourceSite; text: string } | undefined {
  const { pattern } = comparison;
  const literal = literalOf(comparison, scripts);
  if (literal !== undefined) return { site: literal, text: literal.node.text.replace(/^["']|["']$/g, "") };
  const writings = sitesIn(scripts, "string").map((site) => {
    const pieces = site.node.text.split(" ").filter((piece) => piece.length > 2 && !pattern.includes(piece));
    const cooked = (piece: string): string => piece.replaceAll("\\b", "\b").replace(/\\(.)/g, "$1");
    const isPart = pieces.every((piece) => pattern.includes(cooked(piece)));
    return {
      site,
      text: isPart
        ? pieces.reduce((text, piece) => text.replace(cooked(piece), () => piece), pattern)
        : pattern,
    };
  });
  return writings.find(({ site, text }) => text !== pattern && site.script.language !== "shell");
}

/** One in a list of rules, or in the code of another tool such as awk, has no literal of its own. */
export function placeOfPattern(comparison: Comparison, proof: Proof): Location {
  const { at, pattern, subject, syntax } = comparison;
  const literal = writingOf(comparison, proof.scripts)?.site;
  if (literal !== undefined || !isScript(at.file)) return literal ? locationOf(literal) : at;
  const bare = (syntax === "glob" ? pattern.replace(/^\*|\*$/g, "") : pattern).trim();
  const holds = (text: string): boolean => text.trim() === bare || text.includes(JSON.stringify(bare));
  const list = listsOf(proof).find(({ lines }) => lines.some(holds));
  if (list !== undefined) return { file: list.path, line: list.lines.findIndex(holds) + 1 };
  const lines = subject === undefined ? linesAt(proof.scripts, at) : [];
  return { ...at, line: lines.findIndex((text) => text.includes(pattern)) + 1 || at.line };
}

/** A refusal waits on the comparison, or others that are made on its line have had an effect. */
export function isRule({ at }: Comparison, { sites, moves }: Exploration): boolean {
  const isSibling = ({ aim, runs }: Move): boolean =>
    aim !== undefined &&
    runs.some((run) => hasEffect(run) && !run.move?.from.holds) &&
    (isSameLine(aim.comparison.at, at) ||
      (aim.comparison.at.file === at.file && !isScript(at.file) && at.file !== ""));
  return sites.some((site) => waitsOn(site, at)) || moves.some(isSibling);
}

/** Those that were made for one of the hook's own comparisons, from an event that it let through. */
export function ruleMovesIn({ moves }: Exploration): AimedMove[] {
  return moves.filter(
    (move): move is AimedMove =>
      move.aim !== undefined && !move.aim.isFromSource && !move.from.holds && !isOddAction(move.from.event),
  );
}

const textOf = (condition: Node | undefined): string | undefined =>
  condition && shortened(condition.text.replace(/\s+/g, " "), 120);
export const patternOfSite = ({ conditions }: Refusal): string => textOf(conditions[0]) ?? "always";

/** `dead` are the patterns and places that were found to be. */
export async function rulesOf(
  proof: Proof,
  dead: readonly { at?: Location; pattern?: string }[],
): Promise<RuleRecord[]> {
  const { settings } = proof;
  const exploration = await explorationOf(proof);
  const { runs, moves, triggers, sites, unreached, isTraced } = exploration;
  const rules = new Map<string, RuleRecord>();
  const add = (rule: RuleRecord): unknown => rules.has(ruleKey(rule)) || rules.set(ruleKey(rule), rule);
  const covered: Refusal[] = [];
  for (const { at, pattern } of dead) if (at && pattern !== undefined) add({ at, pattern, reached: false });

  for (const [run, trial] of triggers) {
    const { aim, from } = run.move ?? {};
    if (!aim || from?.holds || !(await isHeldBack(trial, settings))) continue;
    const example = shortened(ruleInputOf(run.event)?.text.trim() ?? aim.example, 200);
    add({
      at: placeOfPattern(aim.comparison, proof),
      pattern: aim.comparison.pattern,
      reached: true,
      example,
    });
    covered.push(...sites.filter((site) => isReached(site, run)));
  }
  const met = rulesWhere(moves, (made) => made.some(isMet));
  for (const comparison of ruleMovesIn(exploration).map(({ aim }) => aim.comparison)) {
    const { pattern, subject } = comparison;
    const isDead = dead.some((one) => one.pattern === pattern);
    const isUnmet = subject !== undefined && !met.has(ruleKey(comparison));
    if (!isRule(comparison, exploration) || !(isDead || isUnmet)) continue;
    const stoppedBy = `no text that was sent met ${JSON.stringify(pattern)}`;
    add({ at: placeOfPattern(comparison, proof), pattern, reached: false, stoppedBy });
    covered.push(...unreached.filter((site) => waitsOn(site, comparison.at)).slice(0, 1));
  }
  const ranLines = new Set(runs.flatMap(({ trace }) => trace.map(({ at }) => lineKey(at))));
  for (const site of isTraced ? sites.filter((one) => !covered.includes(one)) : []) {
    const run = runs.find((one) => one.holds && isReached(site, one));
    const reached = run !== undefined && (await isHeldBack(await plainTrialOf(proof, run), settings));
    const stop = site.conditions.find(({ line }) => ranLines.has(lineKey({ file: site.script.file, line })));
    add({
      at: locationOf(site),
      pattern: patternOfSite(site),
      reached,
      ...(reached
        ? { example: phraseOf(run.event) }
        : {
            stoppedBy: runs.some((one) => isReached(site, one))
              ? "its line ran, and nothing was refused"
              : (textOf(stop) ?? `it left at line ${lastLineOf(runs[0]?.trace ?? [])?.line}`),
          }),
    });
  }
  // One script may serve several events, and refuse only on those that ask.
  const isAsked = isAtGate(settings) || isAtStop(settings);
  return [...rules.values()]
    .filter(({ reached }) => reached || isAsked)
    .sort((a, b) => a.at.file.localeCompare(b.at.file) || a.at.line - b.at.line);
}
