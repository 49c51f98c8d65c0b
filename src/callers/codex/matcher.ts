import { EVERYTHING, type Pattern, regexPattern } from "../../events/matcher.js";

/** Lookaround and backreferences, which Rust's regexes lack. */
const NOT_IN_RUST = /(?<!\\)(?:\(\?<?[=!]|\\[1-9])/;

export function readCodexMatcher(matcher: string): Pattern {
  if (matcher === "" || matcher === "*") return EVERYTHING;
  if (/^[\w|]+$/.test(matcher)) return { kind: "list", names: matcher.split("|") };
  if (NOT_IN_RUST.test(matcher)) return { kind: "invalid" };
  const source = matcher
    .replace(/\(\?[ims]+\)/g, "")
    .replace(/\(\?(?:[ims]+:|P<\w+>)/g, "(?:")
    .replaceAll("\\A", "^")
    .replaceAll("\\z", "$");
  return regexPattern(source, /\(\?[ms]*i[ms]*[):]/.test(matcher) ? "i" : "");
}
