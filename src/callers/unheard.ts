// Finds what a hook plainly meant to say, in any agent's dialect, where its caller has not heard it.
import { isJsonObject, type Json, type JsonObject, tryParseJson, valueAt } from "../support/json.js";
import { shortened } from "../support/printable.js";
import { ignored, inputIn, textIn } from "./answers.js";
import type { Answer, Conduct } from "./conduct.js";

export type Spellings = ReturnType<Conduct["spellingsOf"]>;
export type Intent = keyof Spellings;

interface Saying {
  /** Of the key's path, in lower case and without underscores. */
  key: RegExp;
  fits(value: Json): boolean;
  isHeard(answer: Answer): boolean;
  noun: string;
}

const DECISION_KEY =
  /^(?:hookspecificoutput\.)?(?:permission(?:decision)?|decision|(?:decision\.)?behavior)$/;
const isWord = (pattern: RegExp) => (value: Json) => typeof value === "string" && pattern.test(value);

/** A misplaced "allow" is left alone: most hooks mean no more by it than that they do not object. */
const SAYINGS: Readonly<Record<Intent, Saying>> = {
  deny: { key: DECISION_KEY, fits: isWord(/^(?:deny|block)$/i), isHeard: () => false, noun: "refusal" },
  ask: { key: DECISION_KEY, fits: isWord(/^(?:force_)?ask$/i), isHeard: () => false, noun: "question" },
  context: {
    key: /^(?:hookspecificoutput\.)?additionalcontext$/,
    fits: (value) => textIn(value) !== undefined,
    isHeard: ({ context }) => context !== undefined,
    noun: "context",
  },
  input: {
    // At the top level, tool_input is the event printed back.
    key: /^(?:hookspecificoutput\.)?(?:updatedinput|modifiedargs)$|^hookspecificoutput\.toolinput$/,
    fits: (value) => Object.keys(inputIn(value) ?? {}).length > 0,
    isHeard: ({ input }) => input !== undefined,
    noun: "new input",
  },
};
const INTENTS = Object.keys(SAYINGS) as Intent[];

interface Heard {
  event: string;
  printed: JsonObject;
  spellings: Spellings;
  /** Those of which it is known what this event does with them. */
  intents?: readonly Intent[];
}

/** The answer, with the first key that was lost on the caller and where that belongs. */
export function withUnheard(answer: Answer, { event, printed, spellings, intents = INTENTS }: Heard): Answer {
  if (answer.decision !== "allow") return answer;
  const entries = entriesOf(printed, 3);
  for (const intent of intents) {
    const { key, fits, isHeard, noun } = SAYINGS[intent];
    const [path] = entries.find(([at, value]) => key.test(plainly(at)) && fits(value)) ?? [];
    if (path === undefined || isHeard(answer)) continue;
    const spelling = spellings[intent];
    const place =
      spelling === undefined ? `${event} takes no ${noun}` : `${event} takes its ${noun} as ${spelling}`;
    if (answer.rejection === undefined) {
      const where = path.length === 1 ? " at the top level" : "";
      return { ...answer, ...ignored(`"${shortened(path.join("."), 80)}"${where} is ignored, and ${place}`) };
    }
    const isInPlace = valueAt(tryParseJson(spelling ?? ""), path) !== undefined;
    return isInPlace || spelling === undefined
      ? answer
      : { ...answer, rejection: `${answer.rejection}, and ${place}` };
  }
  return answer;
}

const plainly = (path: readonly string[]): string => path.join(".").toLowerCase().replaceAll("_", "");

function entriesOf(object: JsonObject, depth: number): [path: string[], value: Json][] {
  return Object.entries(object).flatMap(([key, value]): [string[], Json][] => [
    [[key], value],
    ...(isJsonObject(value) && depth > 1 ? entriesOf(value, depth - 1) : []).map(
      ([path, inner]): [string[], Json] => [[key, ...path], inner],
    ),
  ]);
}
