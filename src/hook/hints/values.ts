import { mentions, type Reading } from "./variables.js";

const WORD = String.raw`[\w.:-]{1,40}`;
const COMPARES =
  /[=!]=|=~|\s=\s.*\]|test\s.*\s=\s|\s-(?:eq|ne|[gl][te])\s|[<>]=?\s*\d|\bin\b|\.(?:includes|has|test|match|search|starts[wW]ith)\(|grep/;
const OPENS_BRANCHES = /(?:^|[\s;])(?:case\s.*\sin\b|switch\s*\(|match\s.*:\s*$)/;
const BRANCH_LINES = 40;

/** The values that the source compares a variable to, in order of appearance. */
export function valuesFor({ name, aliases }: Reading, lines: readonly string[]): string[] {
  const values = lines.flatMap((line, index) => {
    if (!mentions(line, aliases)) return [];
    if (OPENS_BRANCHES.test(line)) return branchLabels(lines.slice(index, index + BRANCH_LINES));
    // A default is what the hook gets anyway.
    const test = line.replace(/\$\{(\w+):?[-=][^}]*\}/g, "$$$1");
    const ownClauses = test.split(/&&|\|\||\s(?:and|or)\s/).filter((clause) => mentions(clause, aliases));
    return [...ownClauses, test]
      .filter((text) => COMPARES.test(text))
      .flatMap((text) => [...comparedIn(text), ...constantsNamedIn(text, lines)]);
  });
  return [...new Set(values)].filter((value) => value !== name && !value.startsWith("-") && /\w/.test(value));
}

function comparedIn(line: string): string[] {
  const afterOperator = String.raw`(?:\s[=!]==?|\s=|[=!]==?|=~|-eq|-ne|-[gl]e|[<>]=)\s*["'*^]*(${WORD})`;
  const beyond = [...line.matchAll(/(-gt|-lt|\s>|\s<)\s+(\d{1,9})\b/g)].map(([, operator = "", bound]) =>
    String(Number(bound) + (/gt|>/.test(operator) ? 1 : -1)),
  );
  const alternatives = all(line, String.raw`[(^/]((?:${WORD}\|){1,12}${WORD})`).flatMap((list) =>
    list.split("|"),
  );
  const isShell = /\$\w/.test(line);
  const bare = all(line, afterOperator).filter((word) => isShell || /^\d+$/.test(word));
  return [...bare, ...quotedIn(line), ...alternatives, ...beyond];
}

/** `if mode in OFF_VALUES`, where a line of its own says what those are. */
function constantsNamedIn(line: string, lines: readonly string[]): string[] {
  const names = all(
    line,
    String.raw`(?:\bin\s+|[=!]==?\s*|\s=\s+"?\$\{?)([A-Za-z_]\w*)|\b([A-Za-z_]\w*)\.(?:includes|has)\(`,
  );
  return names.flatMap((name) => {
    const definition = new RegExp(String.raw`(?:^|\s)${name}\s*=(?!=)`);
    const found = lines.find((other) => other.includes(name) && definition.test(other)) ?? "";
    return [...quotedIn(found), ...all(found, `${name}=(${WORD})`)];
  });
}

/** The labels of a shell `case`, a JavaScript `switch` or a Python `match`. */
function branchLabels(lines: readonly string[]): string[] {
  const [block = ""] = lines.join("\n").split(/\besac\b/);
  const shellPatterns = all(block, String.raw`(?:\bin\s|;;&?|\n)\s*\(?([^\s()$;][^\n()$;]{0,120})\)`)
    .flatMap((patterns) => patterns.split("|"))
    .map((pattern) => pattern.replace(/\[(\w)\w*\]/g, "$1").replace(/["'*\s]/g, ""));
  const cases = all(block, String.raw`\bcase\s([^\n:$]{1,120}):`).flatMap(quotedIn);
  return [...shellPatterns, ...cases].filter((label) => new RegExp(`^${WORD}$`).test(label));
}

function quotedIn(text: string): string[] {
  return all(text, `"(${WORD})"|'(${WORD})'`);
}

function all(text: string, pattern: string): string[] {
  return [...text.matchAll(new RegExp(pattern, "g"))].flatMap((match) => match.slice(1).filter(Boolean));
}
