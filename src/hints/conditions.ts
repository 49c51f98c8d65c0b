/** Stands on both sides of the value that an expression has while its variable is unset. */
export const UNSET = "\u0001";

/** Tests joined by "and" and "or", in shell, JavaScript or Python. */
export interface Condition {
  text: string;
  /** The value for which the hook leaves. */
  leavesIf: boolean;
}

const JOINT = /&&|\|\||\s(?:and|or|-a|-o)\s/;
const VALUE = `${UNSET}([^${UNSET}]*)${UNSET}`;
const LITERAL = String.raw`["']?([\w.:-]*)["']?`;
const LIST = String.raw`[[({]((?:\s*["'][^"']*["'],?)+)\s*[\])}]`;
/** Another test may stand beside it, if it runs nothing. */
const INERT = /^(?:[^()`]|(?:environ\.get|getenv)\([^()]*\))*$/;

const isIn = (value: string, list: string): boolean =>
  list.split(/["']/).some((item, at) => at % 2 === 1 && item === value);

const TESTS: readonly [string, (first: string, second: string) => boolean][] = [
  [`(?:-n )?${VALUE}`, (value) => value !== ""],
  [`-z ${VALUE}`, (value) => value === ""],
  [`${VALUE} is None`, (value) => value === ""],
  [
    String.raw`${VALUE}\s*(?:={1,3}|-eq)\s*${LITERAL}`,
    (value, other) => value === (other === "undefined" ? "" : other),
  ],
  [
    String.raw`${VALUE}\s*(?:!==?|-ne)\s*${LITERAL}`,
    (value, other) => value !== (other === "undefined" ? "" : other),
  ],
  [String.raw`${VALUE} =~ \^\(([\w|]+)\)\$`, (value, list) => list.split("|").includes(value)],
  [`${VALUE} in ${LIST}`, isIn],
  [`${VALUE} not in ${LIST}`, (value, list) => !isIn(value, list)],
  [String.raw`${LIST}\.includes\(${VALUE}\)`, (list, value) => isIn(value, list)],
];

/** What each test of the variable gives while it is unset. Nothing, if any part is not understood. */
export function holdsWhenUnset({ text }: Condition): boolean[] {
  const parts = text.split(JOINT).map((part) => part.trim());
  // A negation of several tests would turn each of them round.
  if (parts.length > 1 && parts.some((part) => /^(?:!|not )\s*[[({]/.test(part) && !/[\])}]$/.test(part)))
    return [];
  const isShell = /^(?:! )?(?:\[\[?|test) /.test(text);
  const values: boolean[] = [];
  let inBrackets = false;
  for (const part of parts) {
    const isTest: boolean = inBrackets || !isShell || /^(?:! )?(?:\[\[?|test) /.test(part);
    inBrackets = isShell && isTest && !/\]$|^(?:! )?test /.test(part);
    const value = part.includes(UNSET) ? valueOfTest(part) : null;
    if (value === undefined || (value === null && !(isTest && INERT.test(part)))) return [];
    if (value !== null) values.push(value);
  }
  return values;
}

function valueOfTest(test: string): boolean | undefined {
  const [, negation, inner] = /^(?:(!\s*|not )|(?:\[\[?|test) )(.*)/.exec(test) ?? [];
  if (inner !== undefined) {
    const value = valueOfTest(inner);
    return negation === undefined || value === undefined ? value : !value;
  }
  for (const [pattern, holds] of TESTS) {
    const [whole, first = "", second = ""] =
      new RegExp(String.raw`^${pattern}(?:\s+\]\]?)?$`).exec(test) ?? [];
    if (whole !== undefined) return holds(first, second);
  }
  return undefined;
}
