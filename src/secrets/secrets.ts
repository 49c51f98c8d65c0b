// The one place that keeps a user's secrets from trials and from reports.

import { extname } from "node:path";
import { readStart, realPathOf, SCRIPT_EXTENSION } from "../support/files.js";
import type { Environment, Host } from "../support/host.js";
import { withTexts } from "../support/json.js";
import { oncePer } from "../support/maps.js";
import { regexQuote } from "../support/text.js";
import { isForSecrets, PrivateFiles } from "./private-files.js";
import { credentialsOf, isCommonplace, madeUpLike, markedIn, pairsIn, randomRunsIn } from "./recognise.js";

export const MASK = "***";
const FILE_BYTES = 128_000;
/** A shorter credential may also be a word of the hook's own, so it is only masked. */
const SHORTEST_REPLACED = 8;
/** A regular expression cannot hold much more, so a longer one is only masked, in pieces. */
const LONGEST = 8000;
/** The fields of a report that hold only our own words, or the name of a config. */
const OUR_WORDS = new Set(
  "status code severity consequence caller checks stdin pacing decision event file version".split(" "),
);
/** Those in which a hook may have printed a secret from a file that we have not seen. */
const HOOKS_WORDS = new Set(["stderr", "stdout"]);

export class Secrets {
  readonly files: PrivateFiles;
  /** Each credential, with the made-up one that a sandbox has in its place. */
  readonly #standIns = new Map<string, string>();
  readonly #masked = new Set<string>();
  /** The text of each private file with a credential, by its real path. */
  readonly #texts = new Map<string, string>();
  /** That of every private file. */
  readonly #privateTexts = new Map<string, string>();
  readonly #seen = new Set<string>();

  constructor(host: Host) {
    this.files = new PrivateFiles(host);
    this.addVariables(host.env);
  }

  addFolder(folder: string): void {
    if (this.#isNew(`${folder}/`)) for (const file of this.files.around(folder)) this.addFile(file);
  }

  addFile(path: string): void {
    const file = realPathOf(path);
    const bytes = file !== undefined && this.#isNew(file) ? readStart(file, FILE_BYTES + 1) : undefined;
    if (file === undefined || bytes === undefined || bytes.length > FILE_BYTES || bytes.includes(0)) return;
    const text = bytes.toString();
    if (this.files.has(path)) this.#privateTexts.set(path, text);
    const whole = /^\S+\s*$/.test(text) ? [text.trim()] : [];
    const pairs = isForSecrets(path) ? pairsIn(text) : [];
    const [marked, random] = [markedIn(text), randomRunsIn(text)];
    this.#maskValues([...random, ...marked, ...whole, ...pairs.map(([, value]) => value)]);
    if (!isForSecrets(path) && isProgram(file, text)) return;
    const credentials = isForSecrets(path) ? [...marked, ...pairs.flatMap(credentialsOf), ...random] : marked;
    if (this.#replace(credentials)) this.#texts.set(file, text);
  }

  /** A hook as its config has it. */
  addHook({ command, env = {} }: { command: string; env?: Environment }): void {
    this.#mask(secretsOfCommand(command));
    this.#replace(Object.entries(env).flatMap(credentialsOf));
    this.#maskValues(Object.values(env));
  }

  /** Those that the user hands a hook on purpose, which it therefore gets as they are. */
  addVariables(variables: Host["env"]): void {
    this.#mask(Object.entries(variables).flatMap(([name, value = ""]) => credentialsOf([name, value])));
  }

  /** The private files that are no scripts, with their real text and that of their stand-ins. */
  privateLists(): [path: string, text: string][] {
    return [...this.#privateTexts].flatMap(([path, text]) =>
      isProgram(path, text) ? [] : [[path, text + this.withStandIns(text)]],
    );
  }

  /** What was made of a private file's text, such as an example of a pattern in it. */
  addDerived(texts: readonly string[]): void {
    this.#mask(texts.filter((text) => text.trim().length > 2));
  }

  /** What a sandbox has in place of the private files, by their real paths. */
  standInFiles(): [path: string, text: string][] {
    return [...this.#texts].map(([path, text]) => [path, this.withStandIns(text)]);
  }

  /** A copy with a made-up credential in place of each real one. */
  withStandIns<T>(value: T): T {
    if (this.#standIns.size === 0) return value;
    const credential = anyOf(this.#standIns.keys());
    return withTexts(value, (text) => text.replace(credential, (real) => this.#standIns.get(real) ?? real));
  }

  /** A copy of a report that shows no secret, nor a part of one, nor its stand-in. */
  masked<T>(report: T): T {
    const secret = anyOf(
      [...this.#masked].flatMap((text) => [text, JSON.stringify(text).slice(1, -1)]),
      "gi",
    );
    const all = [...this.#masked].join("\n");
    // A hook may print the start of a secret or quote its parts, and a report cuts long texts short.
    const isPart = (word: string, isCut: boolean): boolean =>
      (isCut || (word.length >= SHORTEST_REPLACED && /[a-z]\d|\d[a-z]/i.test(word))) && all.includes(word);
    return withTexts(report, (text, key) => {
      if (OUR_WORDS.has(key)) return text;
      const rest = (HOOKS_WORDS.has(key) ? maskedCommand(text) : text).replace(secret, MASK);
      return rest.replace(/[A-Za-z\d]{4,}(?=(…)?)/g, (word, cut) =>
        isPart(word, Boolean(cut)) ? MASK : word,
      );
    });
  }

  #isNew(path: string): boolean {
    return !this.#seen.has(path) && Boolean(this.#seen.add(path));
  }

  #mask(values: readonly string[]): void {
    for (const value of values)
      for (let start = 0; start < value.length; start += LONGEST)
        this.#masked.add(value.slice(Math.max(0, Math.min(start, value.length - LONGEST))).slice(0, LONGEST));
  }

  #maskValues(values: readonly string[]): void {
    this.#mask(values.filter((value) => !isCommonplace(value)));
  }

  /** Says whether any of them gets a stand-in. */
  #replace(credentials: readonly string[]): boolean {
    const replaced = credentials.filter(
      (one) => one.length >= SHORTEST_REPLACED && one.length <= LONGEST && !isCommonplace(one),
    );
    for (const real of replaced.filter((one) => !this.#standIns.has(one)))
      this.#standIns.set(real, madeUpLike(real, this.#standIns.size));
    this.#mask([...credentials, ...replaced.flatMap((real) => this.#standIns.get(real) ?? [])]);
    return replaced.length > 0;
  }
}

/** All that one command or one call of the library has learnt. */
export const secretsOf: (host: Host) => Secrets = oncePer((host) => new Secrets(host));

/** The same on every machine, whatever private files it has. */
export function maskedCommand(command: string): string {
  return command.replace(anyOf(secretsOfCommand(command)), MASK);
}

/** Each is one plain word, so a mask never hides code from someone who decides whether it may run. */
function secretsOfCommand(command: string): string[] {
  return [...markedIn(command), ...randomRunsIn(command)];
}

/** A value in one may be a rule or a name, which must stay as it is. A list of `export` lines is none. */
function isProgram(file: string, text: string): boolean {
  const hasCode = /^(?!\s*(?:#|$|(?:export )?\w+=))/m.test(text);
  return hasCode && (SCRIPT_EXTENSION.test(extname(file)) || text.startsWith("#!"));
}

/** A short one counts only as a whole word. */
function anyOf(texts: Iterable<string>, flags = "g"): RegExp {
  const longestFirst = [...new Set(texts)].sort((a, b) => b.length - a.length);
  const bounded = longestFirst
    .map(regexQuote)
    .map((text) => (text.length < 6 ? `(?<![a-z])${text}(?![a-z])` : text));
  return new RegExp(bounded.join("|") || "(?!)", flags);
}
