/** Stands on both sides of the value that an expression has while its variable is unset. */
export const UNSET = "\u0001";

export const JOINT = /&&|\|\||\s(?:and|or|-a|-o)\s/;
const VALUE = `${UNSET}([^${UNSET}]*)${UNSET}`;
const LIST = String.raw`[[({]((?:\s*["'][^"']*["'],?)+)\s*[\])}]`;
const SHELL_TEST = /^(?:! )?(?:\[\[? |test |\(\()/;
/** Another test may stand beside it, if it runs nothing. */
const INERT = /^(?:[^()`]|(?:environ\.get|getenv)\([^()]*\))*$/;

/** A pattern, and its result from the pattern's groups. */
type Test = [string, (...groups: string[]) => boolean];

const isIn = (value: string, list: string): boolean =>
  list.split(/["']/).some((item, at) => at % 2 === 1 && item === value);

function compare(value: string, operator: string, other: string): boolean {
  const gap = Number(value) - Number(other);
  if (/^(?:-gt|>)$/.test(operator)) return gap > 0;
  if (/^(?:-lt|<)$/.test(operator)) return gap < 0;
  if (/^(?:-ge|>=)$/.test(operator)) return gap >= 0;
  if (/^(?:-le|<=)$/.test(operator)) return gap <= 0;
  return (gap === 0) === /^(?:-eq|==)$/.test(operator);
}

const IN_SHELL: readonly Test[] = [
  [`(?:-n )?${VALUE}`, (value) => value !== ""],
  [`-z ${VALUE}`, (value) => value === ""],
  [
    String.raw`${VALUE} (!?)==? ["']?([\w.:-]*)["']?`,
    (value, not, other) => (value === other) === (not === ""),
  ],
  [String.raw`${VALUE} (-(?:eq|ne|[gl][te])) (\d+)`, compare],
  [String.raw`${VALUE} =~ \^\(([\w|]+)\)\$`, (value, list) => list.split("|").includes(value)],
];
const IN_ARITHMETIC: readonly Test[] = [
  [VALUE, (value) => Number(value) !== 0],
  [String.raw`${VALUE}\s*([<>]=?|[=!]=)\s*(\d+)`, compare],
];
const IN_PROGRAMS: readonly Test[] = [
  [VALUE, (value) => value !== ""],
  [
    String.raw`${VALUE}\s*(!==?|===?)\s*["']([^"']+)["']`,
    (value, operator, other) => (value === other) === (operator[0] === "="),
  ],
  [
    `${VALUE} (!==?|is not|===?|is) (?:None|undefined)`,
    (value, operator) => (value === "") === !/!|not/.test(operator),
  ],
  [`${VALUE} (not )?in ${LIST}`, (value, not, list) => isIn(value, list) === !not],
  [String.raw`${LIST}\.includes\(${VALUE}\)`, (list, value) => isIn(value, list)],
];

/**
 * What each test of the variable gives while it is unset, in a condition of tests joined by "and" and "or".
 * Nothing, if any part is not understood or runs something.
 */
export function resultsWhenUnset(condition: string, isShell: boolean): boolean[] {
  const parts = condition.split(JOINT).map((part) => part.trim());
  // A negation of several tests would turn each of them round.
  if (parts.some((part) => /^(?:!|not )\s*[[({]/.test(part) && !/[\])}]$/.test(part))) return [];
  const results: boolean[] = [];
  let inBrackets = false;
  for (const part of parts) {
    // Outside a test, a shell would run the value as a command.
    if (isShell && !inBrackets && !SHELL_TEST.test(part)) return [];
    inBrackets = isShell && !/\]$|\)\)$|^(?:! )?test /.test(part);
    const result = part.includes(UNSET) ? resultOf(part, isShell ? IN_SHELL : IN_PROGRAMS) : null;
    if (result === undefined || (result === null && !INERT.test(part))) return [];
    if (result !== null) results.push(result);
  }
  return results;
}

function resultOf(test: string, tests: readonly Test[]): boolean | undefined {
  const [, opening, inner = ""] = /^(!\s*|not |\[\[? |test |\(\(\s*)(.*)/.exec(test) ?? [];
  if (opening !== undefined) {
    const result = resultOf(inner, opening.startsWith("((") && tests === IN_SHELL ? IN_ARITHMETIC : tests);
    return result !== undefined && /^[!n]/.test(opening) ? !result : result;
  }
  for (const [pattern, result] of tests) {
    const match = new RegExp(String.raw`^${pattern}(?:\s+\]\]?|\s*\)\))?$`).exec(test);
    if (match !== null) return result(...match.slice(1));
  }
  return undefined;
}
