// The places at which a hook's source can refuse or ask. Whether one ever does, only a run shows.

import type { Location } from "../model/trace.js";
import { isInTest, isWithin, type Script, type SourceSite, sitesIn } from "./script.js";
import { holdsNode, type Kind, type Node, walk, wordsIn } from "./tree.js";

export interface Refusal extends SourceSite {
  /** What must hold to get there, the innermost first. */
  conditions: Node[];
  /** The same, and the conditions under which what those look at is set or returned. */
  tests: SourceSite[];
}

const EXIT = /^(?:(?:sys|process|Deno)\.exit|os\._exit|exit|SystemExit)$/;
const DECISION = /^(?:deny|block|ask)$/;
const ANSWER = /(?:permissionDecision|decision|permission|behavior)\W{1,6}(?:deny|block|ask)\b/;
const IS_NOT_EMPTY = /^\(?(?:len\()?(\w+)(?:\.length|\))?(?: > 0)?\)?$/;
const DEEPEST_CALL = 4;
const LONGEST_CHAIN = 60;

/**
 * The first two scripts are the command line and the hook's own file. Of the others, only what is used counts.
 * What comes only after a failure, such as an event that does not parse, is no rule.
 */
export function refusalsIn(scripts: readonly Script[]): Refusal[] {
  const sites = sitesIn(scripts);
  const named = (kind: Kind, name?: string): SourceSite[] =>
    sites.filter(({ node }) => node.kind === kind && node.text === name);
  const usesOf = (name: string): SourceSite[] =>
    sites.filter(({ node }) => node.kind === "call" && `.${node.text}`.endsWith(`.${name}`));

  /** Where the status of an exit is chosen. A failure that it only passes on is a refusal too. */
  function choicesOf(site: SourceSite, value: Node | undefined, depth: number): SourceSite[] {
    if (value === undefined || depth > DEEPEST_CALL) return [];
    if (value.kind === "number" || value.kind === "string") return value.text === "0" ? [] : [site];
    if (value.kind === "other" || value.kind === "branch") {
      const values = value.kind === "branch" ? value.children : value.children.slice(-1);
      return values.flatMap((one) => choicesOf(site, one, depth));
    }
    const returns = (one: SourceSite): boolean =>
      one.node.kind === "return" && functionAround(one) === value.text;
    const origins = value.kind === "call" ? sites.filter(returns) : named("assign", value.text);
    if (origins.length === 0 && named("function", value.text).length === 0) return [site];
    const chosen = origins.flatMap((origin) => choicesOf(origin, origin.node.children[0], depth + 1));
    // A constant is set at the top, and chosen where it is used.
    return chosen.map((one) => (isWithin(one, "branch", "handler", "function") ? one : site));
  }

  /** A helper that always refuses is no rule itself: each call of it is one. */
  function rulesAt(site: SourceSite, depth: number): SourceSite[] {
    const inner = site.placed.findIndex(({ kind, text }) => kind === "function" && text !== "");
    const owner = site.placed[inner]?.text;
    if (owner === undefined || depth > DEEPEST_CALL) return [site];
    const calls = usesOf(owner);
    if (calls.length === 0) {
      const isNamed = sites.some(({ node }) => node.text === owner && !/function|assign/.test(node.kind));
      return isNamed || scripts.indexOf(site.script) < 2 ? [site] : [];
    }
    const ofCalls = calls.flatMap((call) => rulesAt(call, depth + 1));
    const isConditional = site.placed.slice(0, inner).some(({ kind }) => /branch|handler/.test(kind));
    return isConditional && ofCalls.length > 0 ? [site] : ofCalls;
  }

  /** A function gives 2, and each of its calls is a statement by itself, so no exit gets that. */
  function isDroppedStatus(site: SourceSite): boolean {
    const [value] = site.node.children;
    const [constant] = named("assign", value?.text);
    if ((constant?.node.children[0] ?? value)?.text !== "2") return false;
    const calls = usesOf(functionAround(site) ?? "");
    const isAlone = ({ placed }: SourceSite): boolean => {
      const end = placed.findIndex((one) => one.statement);
      return (
        placed.slice(1, end + 1).every(({ kind }) => kind === "other") && placed[end + 1]?.kind !== "other"
      );
    };
    return calls.length > 0 && calls.every(isAlone);
  }

  const refusing = sites.flatMap((site) => {
    const [node, parent] = site.placed;
    if (isExit(node) || (node.kind === "assign" && node.text === "process.exitCode"))
      return choicesOf(site, node.children[0], 0);
    if (node.kind === "return") return isDroppedStatus(site) ? [site] : [];
    if (node.kind !== "string" || isWithin(site, "comparison")) return [];
    const isLookUp = parent?.kind === "name" || (parent?.kind === "call" && parent.text.includes("."));
    return ANSWER.test(node.text) || (DECISION.test(node.text) && !isLookUp) ? [site] : [];
  });
  /** Where a refusal only asks whether a list of faults is empty, each entry that is added to it is a rule. */
  function entriesBehind(site: SourceSite): SourceSite[] {
    const [test] = [...[...walk(site.node)].map(([node]) => node), ...site.placed].filter(
      ({ kind }) => kind === "branch",
    );
    const list = IS_NOT_EMPTY.exec(test?.text ?? "")?.[1];
    const entries = sites.filter(
      (one) =>
        one.node.kind === "call" &&
        list !== undefined &&
        nameSetBy(one) === list &&
        one.script === site.script,
    );
    return entries.length > 1 && entries.every((one) => isWithin(one, "branch") && !isWithin(one, "handler"))
      ? entries
      : [site];
  }

  const rules = refusing.flatMap(entriesBehind).flatMap((site) => rulesAt(site, 0));
  return [...new Set(rules)]
    .filter((site) => !isWithin(site, "handler"))
    .map((site) => ({
      ...site,
      conditions: site.placed.filter(({ kind }) => kind === "branch"),
      tests: testsBehind(site, sites),
    }));
}

const functionAround = ({ placed }: SourceSite): string | undefined =>
  placed.find(({ kind }) => kind === "function")?.text;

export const isExit = ({ kind, text }: Node): boolean => kind === "call" && EXIT.test(text);

/** The statement that ends the script, or the function, before a site in any case. */
export function exitBefore({ placed }: SourceSite): Node | undefined {
  const ends = (statement: Node): boolean =>
    statement.statement !== undefined &&
    [...walk(statement)].some(
      ([node, ...around]) =>
        (isExit(node) || node.kind === "return") && around.every(({ kind }) => kind === "other"),
    );
  for (const [depth, node] of placed.entries()) {
    if (node.kind === "function") return undefined;
    const siblings = placed[depth + 1]?.kind === "block" ? (placed[depth + 1]?.children ?? []) : [];
    const exit = siblings.slice(0, Math.max(0, siblings.indexOf(node))).find(ends);
    if (exit !== undefined) return exit;
  }
  return undefined;
}

function testsBehind(site: SourceSite, sites: readonly SourceSite[]): SourceSite[] {
  const branchesOf = ({ script, placed }: SourceSite): SourceSite[] =>
    placed.flatMap((node) => (node.kind === "branch" ? { script, node, placed: [node] } : []));
  // One that stands in no branch is reached by whatever sets its reason, which it says just before.
  const depth = site.placed.findIndex((_, index) => site.placed[index + 1]?.kind === "block");
  const statements = branchesOf(site).length > 0 ? [] : (site.placed[depth + 1]?.children ?? []);
  const before = statements[statements.indexOf(site.placed[depth] as Node) - 1];
  const reason = before && !holdsNode(before, ({ kind }) => kind === "branch") ? wordsIn(before) : [];
  // A Set's iterator also visits what is added on the way.
  const chain = new Set([site]);
  for (const one of chain) {
    const [test] = branchesOf(one);
    const names = [...(test?.node.text.match(/\w+/g) ?? []), ...(one === site ? reason : wordsIn(one.node))];
    for (const other of chain.size < LONGEST_CHAIN ? sites : [])
      if (names.includes(nameSetBy(other) ?? "")) chain.add(other);
  }
  const compares = ({ node }: SourceSite): boolean => holdsNode(node, ({ kind }) => kind === "comparison");
  return [...chain].flatMap((one) => [...branchesOf(one), ...(compares(one) ? [one] : [])]);
}

/** The variable, the list or the function that gets a value here, other than an empty one. */
function nameSetBy(site: SourceSite): string | undefined {
  const { node } = site;
  if (node.kind === "call") return /^(\w+)\.(?:append|push|add)$/.exec(node.text)?.[1];
  if (node.children.every(({ kind, text }) => kind !== "other" && /^(?:0|false|)$/.test(text)))
    return undefined;
  if (node.kind === "return") return functionAround(site);
  return node.kind === "assign" ? node.text : undefined;
}

/** Whether a line lies in one of the conditions that lead to a refusal. */
export const waitsOn = ({ tests }: Refusal, at: Location): boolean =>
  tests.some((test) => isInTest(test, at));
