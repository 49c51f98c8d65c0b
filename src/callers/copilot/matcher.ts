import { EVERYTHING, type Pattern, regexPattern } from "../../events/matcher.js";

/** Under a camelCase event even `*` is a regex. */
export function readCamelMatcher(matcher: string): Pattern {
  return matcher === "" || regexPattern(matcher).kind === "invalid"
    ? { kind: "invalid" }
    : regexPattern(`^(?:${matcher})$`);
}

/** A list takes a tool's name in either spelling, and a regex only the PascalCase one. */
export function readPascalMatcher(written: string): Pattern {
  const matcher = written.trim();
  if (written !== "" && ["", "*", "**"].includes(matcher)) return EVERYTHING;
  if (/^[\w|]+$/.test(matcher)) return { kind: "list", names: matcher.split("|") };
  const pattern = readCamelMatcher(matcher);
  return pattern.kind === "regex" ? { ...pattern, skipsAliases: true } : pattern;
}
