// Patterns of every syntax, read as their authors mean them: grep's \d is a digit here, though not to grep.

import { createContext, runInContext } from "node:vm";
import { type AST, RegExpParser } from "@eslint-community/regexpp";
import type { Comparison, Syntax } from "../model/trace.js";
import { attempt } from "../support/errors.js";
import { regexQuote } from "../support/text.js";

export type TextPattern = Pick<Comparison, "pattern" | "syntax" | "ignoresCase">;

const MOST = { length: 4000, examples: 16, repeats: 200, ms: 1000 };
const CLASSES: Readonly<Record<string, string>> = {
  ...{ space: "\\s", blank: " \\t", digit: "0-9", alpha: "a-zA-Z", alnum: "a-zA-Z0-9", word: "\\w" },
  ...{ upper: "A-Z", lower: "a-z", xdigit: "0-9a-fA-F", punct: "!-/:-@", graph: "!-~", print: " -~" },
};
/** What is tried in a class of characters, the most ordinary first. */
const CHARACTERS = [
  ..."x X0/-=_.abcdefghijklmnopqrstuvwyzABCDEFGHIJKLMNOPQRSTUVWYZ123456789:;|&>@\"'+*$#!?<()[]{}\\`~^,%\t\n",
];
/** Where an example for a hook needs any word. */
export const ANY_WORD = "myname";
/** Stands for any run of text, until an example is put in its place. */
export const GAP = "\0";

const GLOB_PART = /\\(.)|[@?+*]\(([^)]*)\)|\{([^}]*,[^}]*)\}|(\*\*\/|\*+)|\[[!^]?(?:\[:\w+:\]|[^\]])+\]|./gs;

function fromGlob(glob: string): string {
  return glob.replace(
    GLOB_PART,
    (part, quoted?: string, extended?: string, braced?: string, star?: string) => {
      const choices = extended?.split("|") ?? braced?.split(",");
      if (choices !== undefined)
        return `(?:${choices.map(fromGlob).join("|")})${/^[?+*]/.exec(part)?.[0] ?? ""}`;
      if (star !== undefined || part === "?") return star ? "[^]*" : "[^]";
      return quoted === undefined && part.length > 1 ? part.replace("[!", "[^") : regexQuote(quoted ?? part);
    },
  );
}

/** The same pattern as JavaScript writes it. */
export function regexOf({ pattern, syntax }: TextPattern): string {
  const written: Record<Syntax, () => string> = {
    equal: () => `^${regexQuote(pattern)}$`,
    part: () => regexQuote(pattern),
    prefix: () => `^${regexQuote(pattern)}`,
    suffix: () => `${regexQuote(pattern)}$`,
    above: () => `^${Math.floor(Number(pattern)) + 1}$`,
    glob: () => `^${fromGlob(pattern)}$`,
    regex: () => pattern,
    basic: () =>
      pattern.replace(
        /\\([|(){}+?])|(\\.)|([|(){}+?])/g,
        (_, active, kept, plain) => active ?? kept ?? `\\${plain}`,
      ),
  };
  return written[syntax]()
    .replace(/\[:(\w+):\]/g, (whole, name: string) => CLASSES[name] ?? whole)
    .replace(/\\\\|\(\?[imsxu]+\)|\\[AZz<>]|\(\?(?:P<\w+>|[ims]+:|>)/g, (sign) => {
      if (sign.startsWith("(")) return sign.endsWith(")") ? "" : "(";
      return { "\\A": "^", "\\Z": "$", "\\z": "$", "\\<": "\\b", "\\>": "\\b" }[sign] ?? sign;
    });
}

let context: object | undefined;

export function matches(pattern: TextPattern, subject: string): boolean {
  if (pattern.syntax === "above") return Number(subject) > Number(pattern.pattern);
  const flags = (pattern.ignoresCase ? "i" : "") + (/regex|basic/.test(pattern.syntax) ? "m" : "");
  if (!/regex|basic|glob/.test(pattern.syntax)) return new RegExp(regexOf(pattern), flags).test(subject);
  // Only a script's time limit can stop an expression that backtracks without end.
  context ??= createContext();
  const values = Object.assign(context, { source: regexOf(pattern), flags, subject });
  return (
    attempt(() => runInContext("new RegExp(source, flags).test(subject)", values, { timeout: MOST.ms })) ??
    false
  );
}

/** What stands before or after a match has no say in it. */
export function fitsAnywhere(pattern: TextPattern): boolean {
  const open = regexOf(pattern).replace(/^\^(?=\[\^\]\*)|(?<=\[\^\]\*)\$$/g, "");
  return !/[$^]|\(\?[<=!]/.test(open.replace(/\\.|\[\^/gs, ""));
}

/** Short texts that fit, so that each alternative is in one. `word` stands where any word will do. */
export function examplesOf(pattern: TextPattern, word = "example"): string[] {
  function ofChoice(alternatives: readonly AST.Alternative[]): string[] {
    return alternatives.flatMap(ofRow).slice(0, MOST.examples);
  }

  function ofRow({ elements }: AST.Alternative): string[] {
    const isBoundary = (at: number): boolean => elements[at]?.raw === "\\b";
    // Between two words' boundaries, a run of any text has to hold a space.
    const parts = elements.map((element, at) =>
      /^(?:\.|\[\^.*\])\+/.test(element.raw) && (isBoundary(at - 1) || isBoundary(at + 1))
        ? [` ${word} `]
        : ofElement(element),
    );
    const length = Math.max(1, ...parts.map((choices) => choices.length));
    return Array.from({ length }, (_, turn) => parts.map((choices) => choices[turn] ?? choices[0]).join(""));
  }

  function ofElement(element: AST.Element): string[] {
    switch (element.type) {
      case "Character":
        return [String.fromCodePoint(element.value)];
      case "Group":
      case "CapturingGroup": {
        const choices = ofChoice(element.alternatives);
        // `(^|\s|;)` is where a word starts, and no choice between rules.
        return choices.some((choice) => /\w/.test(choice))
          ? choices
          : [choices.includes("") ? "" : (choices[0] ?? "")];
      }
      case "Assertion":
        return element.kind === "lookahead" && !element.negate
          ? ofChoice(element.alternatives).slice(0, 1)
          : [""];
      case "Quantifier":
        return ofRepeat(element);
      case "Backreference":
        return [""];
      default:
        return [CHARACTERS.find((character) => new RegExp(element.raw).test(character)) ?? ""];
    }
  }

  function ofRepeat({ element, min, max }: AST.Quantifier): string[] {
    const takes = (text: string): boolean =>
      /Class$|Set$/.test(element.type) && new RegExp(`^${element.raw}+$`).test(text);
    // `(ba)?sh` is two alternatives.
    if (min === 0 && max === 1 && /^\w/.test(element.raw.replace(/^\((?:\?:)?/, "")))
      return ["", ...ofElement(element)];
    if (min === 0) return [max > 1 && takes("x x") ? GAP : ""];
    if (min === 1 && max >= word.length && takes(word)) return [word];
    return ofElement(element).map((text) => text.repeat(Math.min(min, MOST.repeats)).slice(0, MOST.length));
  }

  const source = regexOf(pattern);
  const tree =
    source.length <= MOST.length ? attempt(() => new RegExpParser().parsePattern(source)) : undefined;
  return [...new Set(tree === undefined ? [] : ofChoice(tree.alternatives))].filter((text) =>
    /[^\0\s]/.test(text),
  );
}

/** An example as plain text, with `filler` in the gaps between its parts. */
export function filled(example: string, filler = " "): string {
  return example.replace(/^\0+|\0+$|(?<=\s)\0+|\0+(?=\s)/g, "").replace(/\0+/g, filler);
}

/** The signs, such as a space or a slash, without which no text fits. */
export function signsNeededBy(pattern: TextPattern): string[] {
  const examples = examplesOf(pattern).map((example) => filled(example, "x"));
  const isNeeded = (sign: string): boolean =>
    examples.every((text) =>
      ["", ..."x ;&|/=-"].every((other) => other === sign || !matches(pattern, text.replaceAll(sign, other))),
    );
  return [...new Set(examples[0]?.match(/[ ;&|/]/g))].filter(isNeeded);
}
