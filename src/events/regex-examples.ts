const SOURCE_LIMIT = 2000;
const EXAMPLE_LIMIT = 200;
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:<?[=!]|<\w+>|:)|(?:[*+?]|\{\d+,?\d*\})\??|./gsu;
const ESCAPES: Readonly<Record<string, string>> = {
  d: "1",
  s: " ",
  w: "x",
  D: "x",
  S: "x",
  W: "-",
  b: "",
  B: "",
};
const CLASS_MEMBERS = [..."xX1_- ./"];

/** A text for each alternative of a regular expression. They are guesses, to be tested against it. */
export function examplesOf(source: string): string[] {
  if (source.length > SOURCE_LIMIT) return [];
  return alternatives(source.match(TOKEN) ?? []).filter((example) => example !== "");
}

/** Takes tokens up to the end of the group. */
function alternatives(tokens: string[]): string[] {
  const done: string[] = [];
  let text = "";
  for (let token = tokens.shift(); token !== undefined && token !== ")"; token = tokens.shift()) {
    if (token === "|") {
      done.push(text);
      text = "";
    } else {
      text = (text + repeat(atom(token, tokens), tokens)).slice(0, EXAMPLE_LIMIT);
    }
  }
  return [...done, text];
}

function atom(token: string, tokens: string[]): string {
  if (token.startsWith("(")) {
    const [first = ""] = alternatives(tokens);
    return /[=!]$/.test(token) ? "" : first;
  }
  if (token.startsWith("\\")) return ESCAPES[token.slice(1)] ?? token.slice(1);
  if (token.startsWith("[") && token.length > 1) return memberOf(token);
  if (token === "^" || token === "$") return "";
  if (token !== ".") return token;
  return /^[*+]/.test(tokens[0] ?? "") ? "example" : "x";
}

function repeat(text: string, tokens: string[]): string {
  const quantifier = /^(?:[*+?]|\{(\d+))/.exec(tokens[0] ?? "");
  if (quantifier === null) return text;
  tokens.shift();
  return text.repeat(Math.min(Number(quantifier[1] ?? 1), EXAMPLE_LIMIT));
}

function memberOf(characterClass: string): string {
  const members = new RegExp(characterClass);
  return [...CLASS_MEMBERS, ...characterClass].find((character) => members.test(character)) ?? "";
}
