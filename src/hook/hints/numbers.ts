const LITERAL = String.raw`\d[\d_]{0,14}(?:\.\d{1,6})?(?:e\d{1,2})?(?:[kKMG](?:i?B)?)?`;
const EXPRESSION = new RegExp(
  String.raw`(?<![\w.])${LITERAL}(?:\s*(?:\*\*|\*|<<)\s*${LITERAL}){0,4}(?![\w.])`,
  "g",
);
const ABOUT_SIZE = /head|read|\bdd\b|max|limit|cap|size|byte|len|count|buf|slice|take|total|chunk/i;
const ABOUT_WAITING = /timeout|select|poll|\bread\b.*-\w*t|sleep|wait|deadline|idle|_ms\b|^\s*\}, *\d+\)/i;

/** The numbers on a line, with `5 * 1024`, `1 << 20`, `10 ** 6`, `5e6` and `5M` worked out. */
export function numbersIn(line: string): number[] {
  return [...line.matchAll(EXPRESSION)].map(([expression]) => evaluate(expression));
}

/** Sizes in bytes that the source may use as a cap, ascending. */
export function capsIn(lines: readonly string[]): number[] {
  const aboutSize = lines.filter((line) => ABOUT_SIZE.test(line));
  const wordsThere = new Set(aboutSize.flatMap((line) => line.match(/[A-Za-z_]\w*/g) ?? []));
  const definitions = lines.filter((line) => wordsThere.has(/(\w+)\s*=[^=]/.exec(line)?.[1] ?? ""));
  const caps = [...aboutSize, ...definitions].flatMap((line) => {
    const numbers = numbersIn(line);
    const [, unit = ""] = /[_a-z]([KM])(?:i?B|b)\b/.exec(line) ?? [];
    const blocks = /\bdd\b.*\bcount=/.test(line) ? [numbers.slice(0, 2).reduce((a, b) => a * b, 1)] : [];
    return [...numbers, ...numbers.map((number) => number * literalValue(`1${unit}`)), ...blocks];
  });
  return [...new Set(caps)].filter(Number.isSafeInteger).sort((a, b) => a - b);
}

/** The longest wait under a second that the source names, in milliseconds, or 0. */
export function shortDeadlineIn(lines: readonly string[]): number {
  return lines
    .filter((line) => ABOUT_WAITING.test(line))
    .flatMap((line) => numbersIn(line.replace(/(?<![\w.])\.(?=\d)/g, "0.").replace(/(?<=\d)s\b/g, "")))
    .map((number) => (number < 1 ? number * 1000 : number))
    .reduce((longest, milliseconds) => (milliseconds < 1000 ? Math.max(longest, milliseconds) : longest), 0);
}

function evaluate(expression: string): number {
  const product = (text: string): number =>
    text
      .split(/(?<!\*)\*(?!\*)/)
      .map((factor) => factor.split("**").map(literalValue))
      .reduce((total, powers) => total * powers.reduceRight((exponent, base) => base ** exponent), 1);
  return expression
    .split("<<")
    .map(product)
    .reduce((value, shift) => value * 2 ** shift);
}

function literalValue(literal: string): number {
  const [, digits = "", unit = "", suffix] =
    /^([\d.e]+)([kKMG]?)(B?)/.exec(literal.trim().replaceAll("_", "")) ?? [];
  // As head and dd read them: 5M is 5 MiB, and 5MB is 5,000,000.
  return Number(digits) * (suffix ? 1000 : 1024) ** (unit === "" ? 0 : "KMG".indexOf(unit.toUpperCase()) + 1);
}
