import { runInNewContext } from "node:vm";
import { attempt } from "../support/errors.js";
import { examplesOf } from "./regex-examples.js";

const REGEX_LIMIT_MS = 1000;
const NAME_LIST = /^[\w|, -]+$/;
const fitted = new Map<string, string | undefined>();

function matchesAll(matcher: string | undefined): matcher is undefined {
  return matcher === undefined || ["", "*", ".*"].includes(matcher.trim());
}

/** The first known name that a matcher selects, or else a name made up to fit it. */
export function nameFitting(matcher: string | undefined, known: readonly string[]): string | undefined {
  if (matchesAll(matcher)) return known[0];
  const key = JSON.stringify([matcher, known]);
  if (!fitted.has(key))
    fitted.set(key, NAME_LIST.test(matcher) ? fromList(matcher, known) : fromRegex(matcher, known));
  return fitted.get(key);
}

function fromList(matcher: string, known: readonly string[]): string | undefined {
  const listed = matcher.split(/[|,]/).map((name) => name.trim());
  return known.find((name) => listed.includes(name)) ?? listed.find((name) => name !== "");
}

/** Whole matches come first, because some agents anchor the expression and some do not. */
function fromRegex(matcher: string, known: readonly string[]): string | undefined {
  const search = `
    const [whole, part] = [new RegExp("^(?:" + matcher + ")$"), new RegExp(matcher)];
    names.find((name) => whole.test(name)) ?? names.find((name) => part.test(name));`;
  const names = [...known, ...(attempt(() => examplesOf(matcher)) ?? [])];
  // Only a script's time limit can stop an expression that backtracks without end.
  return attempt(() => runInNewContext(search, { matcher, names }, { timeout: REGEX_LIMIT_MS }));
}
