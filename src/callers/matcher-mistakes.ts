import type { Catalog, Role } from "../events/catalog.js";
import { madeUpName, selectedBy, selects } from "../events/matcher.js";
import { type KnownSubject, patternOf, subjectsOf } from "../events/matching.js";
import { entryOf } from "../support/json.js";
import { nearestName } from "../support/text.js";
import type { DeadName } from "./caller.js";

/** A name without what tells `preToolUse`, `PreToolUse` and `pre_tool_use` apart. A leading _ switches a key off. */
export const folded = (name: string): string =>
  name
    .trim()
    .replace(/(?<=[a-z])[-_ ]/gi, "")
    .toLowerCase();

/** The known name that this one is but for its spelling, or for one typo. */
export function misspelling(name: string, known: readonly string[]): string | undefined {
  return known.find((each) => folded(each) === folded(name)) ?? nearestName(name, known);
}

/** What an event is, in words that all agents share: a role for the first event that has it, or else a name. */
function meaningsOf(event: string, catalogs: readonly Catalog[]): (Role | string)[] {
  return catalogs.flatMap(({ events }) => {
    const { role, usualName = event } = entryOf(events, event) ?? { usualName: "" };
    if (usualName === "") return [];
    const isFirst =
      role !== undefined && Object.keys(events).find((name) => events[name]?.role === role) === event;
    return isFirst ? [role, folded(usualName)] : [folded(usualName)];
  });
}

/** An agent's events that are what some agent calls `event`. */
export function counterpartsOf(catalog: Catalog, event: string, catalogs: readonly Catalog[]): string[] {
  const meanings = meaningsOf(event, catalogs);
  return Object.keys(catalog.events).filter((own) =>
    meaningsOf(own, catalogs).some((meaning) => meanings.includes(meaning)),
  );
}

export interface MatcherMistake extends DeadName {
  /** It selects nothing that is known, and no MCP tool. */
  fitsNothing: boolean;
}

/** One alternative of a matcher, as its author saw it. */
interface Part {
  text: string;
  isAlive: boolean;
  /** What the author is likely to have meant by it. */
  meant: KnownSubject[];
  /** It is another agent's name for that. */
  isForeign?: boolean;
}

const LONGEST_STUDIED = 2000;

/** What is wrong with a matcher that selects nothing, or misses something that it names. */
export function mistakeIn(
  catalog: Catalog,
  matcher: string,
  event: string,
  catalogs: readonly Catalog[],
): MatcherMistake | undefined {
  const shape = entryOf(catalog.events, event);
  if (shape?.tool === undefined && shape?.matches === undefined) return undefined;
  const read = (text: string) => patternOf(catalog, shape, text);
  const [pattern, known] = [read(matcher), subjectsOf(catalog, shape)];
  if (pattern.kind === "all" || (shape.isOpen && pattern.kind !== "invalid")) return undefined;
  const selected = selectedBy(pattern, known);
  const noun = shape.tool === undefined ? `${shape.matches?.key} of ${event}` : "tool";
  const fitsNo = (text: string): string => `${catalog.title} has no ${noun} that ${text} fits`;
  const quoted = `the matcher ${JSON.stringify(matcher)}`;
  const isInvalid = pattern.kind === "invalid";
  const why = isInvalid
    ? `${catalog.title} reads ${quoted} as a regular expression, and it is not a valid one`
    : fitsNo(quoted);
  if (selected.length === 0 && /^[\s.*]*$/.test(matcher)) {
    const suggestion = read("*").kind === "all" ? "*" : ".*";
    return { text: why, isCertain: true, fitsNothing: true, suggestion };
  }

  const texts = alternativesOf(matcher.length > LONGEST_STUDIED ? "" : matcher);
  const selectsKnown = (text: string): boolean => selectedBy(read(text), selected).length > 0;
  // Other agents' tools take a while to list, and only explain a part that selects nothing.
  const foreign =
    shape.tool === undefined || texts.every(selectsKnown)
      ? []
      : catalogs.flatMap((other) => subjectsOf(other, { tool: shape.tool }));
  const parts = texts.map((text): Part => {
    if (selectsKnown(text)) return { text, isAlive: true, meant: [] };
    const own = read(text);
    const part = { text, isAlive: false, ...meaningOf(bareName(text), known, foreign) };
    if (part.meant.length > 0 || shape.tool === undefined) return part;
    const example = madeUpName(own) ?? "";
    const doubled = (name: string): string => name.replace(/^(\W*mcp)_([a-z\d-]+)_*/i, "$1__$2__");
    if (
      !catalog.mcpName.test(example) &&
      doubled(text) !== text &&
      catalog.mcpName.test(`${doubled(example)}x`)
    )
      return { ...part, meant: [{ name: doubled(text).replace(/__$/, "__.*") }] };
    const isMcp =
      catalog.mcpName.test(example) || (own.kind === "regex" && /^\W*mcp|^\^?\.[*+]|__/i.test(text));
    if (isMcp) return { text, isAlive: selects(pattern, example), meant: [{ name: text }] };
    const isServer = /^mcp__[\w-]+$/.test(text);
    return isServer ? { ...part, meant: [{ name: `${text.replace(/_+$/, "")}__.*` }] } : part;
  });

  const isMissed = ({ isAlive, meant }: Part): boolean =>
    !isAlive && meant.length > 0 && !meant.some((tool) => selected.includes(tool));
  // One that names a tool in two agents' words is written for both, and may name tools of just one.
  const isShared = parts.some((part) => part.isForeign && !isMissed(part));
  const missed = parts.filter((part) => isMissed(part) && !(isShared && part.isForeign));
  const fitsNothing = selected.length === 0 && !parts.some(({ isAlive }) => isAlive);
  const [first] = missed;
  if (first === undefined) {
    if (fitsNothing) return { text: why, isCertain: isInvalid, fitsNothing };
    const isRetired =
      selected.length > 0 && selected.every(({ isRetired }) => isRetired) && parts.length === 1;
    const text = `only earlier versions of ${catalog.title} have a tool that ${quoted} fits`;
    return isRetired ? { text, isCertain: false, fitsNothing } : undefined;
  }

  const mended = (part: Part): string =>
    missed.includes(part) ? (part.meant[0]?.matchedAs ?? part.meant[0]?.name ?? "") : part.text;
  const names = [...new Set(parts.map(mended))];
  const suggestion = names.join("|");
  const asList = read(suggestion);
  if (asList.kind === "list" && asList.names.length !== names.length) {
    const text = `${catalog.title} compares ${quoted} with the ${noun} as plain text, so each needs a group of its own`;
    return { text, isCertain: true, fitsNothing, suggestion: names[0] };
  }
  // A name that we do not know may fit, unless the matcher's syntax hides it.
  const mayFit = parts.some(({ text, meant }) => meant.length === 0 && selects(pattern, text));
  const isForeignOnly = missed.every(({ isForeign }) => isForeign);
  if (fitsNothing && (!mayFit || isForeignOnly))
    return { text: why, isCertain: true, fitsNothing, suggestion };
  const text = fitsNo(`${JSON.stringify(first.text)} in ${quoted}`);
  return { text, isCertain: !isForeignOnly, isPartial: true, fitsNothing, suggestion };
}

/** Split at the bars and commas outside brackets. */
function alternativesOf(matcher: string): string[] {
  const inner = /^\^?\((?:\?:)?([^()?]*)\)\$?$/.exec(matcher.trim())?.[1] ?? matcher;
  const parts = [""];
  let depth = 0;
  for (const [token] of inner.matchAll(/\\.|./gs)) {
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    if (depth === 0 && "|,".includes(token)) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.flatMap((part) => (/^[\w ]+$/.test(part) ? part.split(" ") : part.trim())).filter(Boolean);
}

/** `Bash` from `^Bash$`, `*Bash`, `(?i)Bash` or `Bash(git push*)`. */
function bareName(text: string): string {
  return /^(?:\(\?i\))?[\^.*]*(\w+)(?:\(.*|:.*|[.*$]*)$/s.exec(text)?.[1] ?? text;
}

function meaningOf(
  name: string,
  known: readonly KnownSubject[],
  foreign: readonly KnownSubject[],
): Pick<Part, "meant" | "isForeign"> {
  const called = (wanted: string) => (tool: KnownSubject) =>
    namesOf(tool).some((each) => folded(each) === folded(wanted));
  const own = known.filter(called(name));
  const isOnlyCase = own.flatMap(namesOf).some((each) => each.toLowerCase() === name.toLowerCase());
  if (own.length > 0)
    return { meant: own, isForeign: !isOnlyCase && foreign.some((tool) => tool.name === name) };
  const theirs = foreign.filter(called(name));
  const jobs = (theirs.find((tool) => tool.name === name && tool.does) ?? theirs[0])?.does ?? [];
  const alike = known.filter(({ does }) => does?.some((job) => jobs.includes(job)));
  if (theirs.length > 0) return { meant: alike, isForeign: jobs.length > 0 };
  const nearest = nearestName(name, known.flatMap(namesOf));
  return { meant: nearest === undefined ? [] : known.filter(called(nearest)) };
}

function namesOf({ name, matchedAs = name, aliases = [], mistakenAs = [] }: KnownSubject): string[] {
  return [name, matchedAs, ...aliases, ...mistakenAs];
}
