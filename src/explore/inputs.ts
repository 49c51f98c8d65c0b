// The texts of a guessed event that can be varied. Each starts as words that no rule is about and that show where it went.

import { basename, dirname, extname, join } from "node:path";
import type { Action } from "../model/action.js";
import type { Repository, ScenarioEvent } from "../model/scenario.js";
import { ANY_WORD, filled, matches, type TextPattern } from "../source/patterns.js";
import { preferring } from "../support/order.js";

export const MARKED = {
  command: "mycmd myarg myopt",
  prompt: "myword myarg myopt",
  path: "mydir/myfile.myext",
  // A string alone is valid in most languages.
  content: '"mytext"\n',
  branch: "mybranch",
  ref: "refs/heads/myref",
  output: "myoutput\n",
} as const;
const MARKER = /my(?:cmd|arg|opt|word|dir|file|ext|text|branch|ref|output|name|field\d+|reply|line)/gi;

export interface Input {
  /** The same in every event that has it. */
  name: string;
  kind: "command" | "prompt" | "path" | "content" | "ref" | "word";
  text: string;
  /** It has one of a few values, such as a tool's name, and no marker. */
  isChoice?: boolean;
  with(text: string): ScenarioEvent;
}

const ACTION_TEXTS = {
  command: "command",
  prompt: "prompt",
  commitMessage: "prompt",
  push: "ref",
  read: "path",
  write: "path",
  edit: "path",
  content: "content",
} as const;
const REPOSITORY_TEXTS = { file: "path", added: "content", branch: "word", message: "prompt" } as const;

/** No agent starts a path with a dash, and git-check-ref-format(1) bars these from a ref. */
const NEVER_SENT: Partial<Record<Input["kind"], RegExp>> = { path: /\0|^-/, ref: /[\0-\x20~^?*[\\]|\.\./ };

export const isMarked = (text = ""): boolean => markersIn(text).length > 0;

const markersIn = (text: string): string[] => text.toLowerCase().match(MARKER) ?? [];

export function inputsOf(event: ScenarioEvent): Input[] {
  const { action, repository, fields = [], standIns = [], transcript, guessed } = event;
  const inputs: Input[] = [];
  const add = (
    name: string,
    kind: Input["kind"],
    text: unknown,
    change: (text: string) => Partial<ScenarioEvent>,
  ): void => {
    if (typeof text === "string")
      inputs.push({ name, kind, text, with: (next) => ({ ...event, ...change(next) }) });
  };
  for (const [key, kind] of Object.entries(ACTION_TEXTS))
    add(kind === "path" ? kind : key, kind, action?.[key as keyof Action], (text) => ({
      action: { ...action, [key]: text },
    }));
  for (const field of fields) {
    const kind = /(?:path|file)$/i.test(String(field.path.at(-1))) ? "path" : "word";
    add(field.path.join("."), kind, field.value, (value) => ({
      fields: fields.map((one) => (one === field ? { ...one, value } : one)),
    }));
  }
  for (const [key, kind] of Object.entries(REPOSITORY_TEXTS))
    add(key, kind, repository?.[key as keyof Repository], (text) => ({
      repository: { ...(repository as Repository), [key]: text },
    }));
  for (const one of standIns.filter(({ output }) => output !== ""))
    add(one.program, "content", one.output, (output) => ({
      standIns: standIns.with(standIns.indexOf(one), { ...one, output }),
    }));
  for (const [path, text] of Object.entries((guessed && event.files) || {}).filter(([, text]) => text !== ""))
    add(path, "content", text, (next) => ({ files: { ...event.files, [path]: next } }));
  add("transcript", "prompt", transcript?.reply, (reply) => ({ transcript: { ...transcript, reply } }));
  return inputs;
}

/** Those that a compared text was made of, the likeliest first. */
export function inputsBehind(subject: string, inputs: readonly Input[]): Input[] {
  const compared = subject.trim().toLowerCase();
  const markers = markersIn(compared);
  const likenessOf = ({ text, isChoice }: Input): number => {
    const own = text.trim().toLowerCase();
    if (own === compared) return 3;
    if (isChoice) return Number(compared.length > 2 && own.endsWith(`_${compared}`));
    if (compared.includes(own) || markersIn(own).some((marker) => markers.includes(marker))) return 2;
    return Number(compared.length > 1 && own.includes(compared));
  };
  const alike = inputs.filter((one) => compared !== "" && likenessOf(one) > 0);
  return preferring(alike, ({ kind }) => kind === "content").sort((a, b) => likenessOf(b) - likenessOf(a));
}

/** The texts that an input could have for `subject` to become `example`, the likeliest first. */
export function placementsFor(
  pattern: TextPattern,
  input: Input,
  example: string,
  subject?: string,
): string[] {
  const isWhole = input.kind !== "path" && subject?.trim() === input.text.trim();
  return preferring(placements(input, example, subject), (text) => isWhole && matches(pattern, text));
}

function placements({ kind, text, name }: Input, example: string, subject = text): string[] {
  const plain = filled(example, kind === "path" || kind === "ref" ? ANY_WORD : " ");
  const word = plain
    .replace(/^\s+(?=-)/, "mycmd ")
    .replace(/(?<=\S) +$/, ` ${ANY_WORD}`)
    .trimStart();
  const at = text.toLowerCase().lastIndexOf(subject.trim().toLowerCase());
  const isPart = at !== -1 && subject.trim() !== text.trim();
  // A sign at one end may be what holds the whole together, as in "https:" and ".txt".
  const framed = subject.replace(/^([.]?)\w+([:]?)$/, (_, start, end) => start + word + end);
  const words = /^\w+$/.test(word) && /^\.\w+$|^\w+:$/.test(subject) ? [framed, word] : [word];
  const inPlace = isPart
    ? words.map((one) => text.slice(0, at) + one + text.slice(at + subject.trim().length))
    : [];
  // What an earlier comparison has asked for must stay.
  const unmarked = text.replace(MARKER, "").replace(/^refs\/heads/, "");
  const isFresh = !/\w/.test(unmarked);
  const texts = (): string[] => {
    if (kind === "path")
      return [...inPlace, ...pathsWith(text, plain.trim(), isFresh)].map((path) =>
        path.replace(/\/{2,}/g, "/").replace(/\/$/, `/${basename(text)}`),
      );
    if (kind === "ref")
      return [...inPlace, word].map((ref) =>
        (ref.startsWith("refs/") ? ref : join("refs/heads", ref)).replace(/\/$/, "/myref"),
      );
    if (kind === "content")
      return [...(isFresh ? [] : [`${text}${word}\n`]), `${word.replace(/^\+(?!\+)/, "")}\n`, ...inPlace];
    const asSubject = /message$/i.test(name) ? [`${word}\n\n${text}`] : [];
    const joined = [`${text} ${word}`, ...asSubject, `${word} ${text}`];
    if (isPart && (isFresh || kind === "word" || isMarked(subject))) return [...inPlace, word, ...joined];
    return isFresh || word.includes(text) ? [word, ...joined] : [...joined, ...inPlace, word];
  };
  return [...new Set(texts())].filter((one) => one !== text && !(NEVER_SENT[kind] ?? /\0/).test(one));
}

function pathsWith(path: string, part: string, isFresh: boolean): string[] {
  const [folder, name] = [dirname(path), basename(path)];
  const whole = part.endsWith("/") ? part + name : part;
  const relative = whole.replace(/^\.?\/+/, "");
  const typed = /^\.\w[\w.]{0,8}$/.test(part)
    ? [path.slice(0, path.length - extname(path).length) + part]
    : [];
  const joined = [`${folder}/${relative}`, `${relative}/${name}`];
  // A name such as .env is more often a whole file's than an ending.
  return isFresh
    ? [...(part.startsWith(".env") ? [] : typed), relative, whole, ...typed, ...joined]
    : [...typed, ...joined, relative];
}

/** The text that sets the hook off: the one that met a comparison, or else the action's. */
export function ruleInputOf(event: ScenarioEvent): Input | undefined {
  const inputs = inputsOf(event);
  return event.rule ? inputs.find(({ name }) => name === event.rule?.input) : event.action && inputs[0];
}

export const withFields = (
  event: ScenarioEvent,
  ...added: NonNullable<ScenarioEvent["fields"]>
): ScenarioEvent => ({ ...event, fields: [...(event.fields ?? []), ...added] });
