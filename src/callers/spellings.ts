// How a hook says each thing to its caller, and what it plainly meant where it used another agent's keys.

import { asObject, isJsonObject, type Json, type JsonObject, valueAt } from "../support/json.js";
import { shortened } from "../support/text.js";
import { ignored } from "./answers.js";
import type { Answer } from "./caller.js";

type Intent = "deny" | "ask" | "context" | "input";
/** An answer to print, or a few words. Absent for what the event does not take. */
export type Spellings = Partial<Record<Intent, JsonObject | string>>;

export const WHY = "REASON";
/** What several agents take, at the top level or further in. */
export const FIELDS = {
  block: { decision: "block", reason: WHY },
  deny: { permissionDecision: "deny", permissionDecisionReason: WHY },
  ask: { permissionDecision: "ask", permissionDecisionReason: WHY },
  context: { additionalContext: "TEXT" },
};
export const NEW_INPUT = { command: "COMMAND" };
export const specificTo = (hookEventName: string, fields: JsonObject): JsonObject => ({
  hookSpecificOutput: { hookEventName, ...fields },
});

export const spelt = (spelling: JsonObject | string): string =>
  typeof spelling === "string" ? spelling : JSON.stringify(spelling);

const DECISION_KEY =
  /^(?:hookspecificoutput\.)?(?:permission(?:decision)?|decision|(?:decision\.)?behavior)$/;
const isWord = (pattern: RegExp) => (value: Json) => typeof value === "string" && pattern.test(value);

/**
 * How each intent looks in any dialect. `key` is for a path in lower case, without underscores.
 * A misplaced "allow" is left alone: most hooks mean no more by it than that they do not object.
 */
const SIGNS: Readonly<Record<Intent, { noun: string; key: RegExp; fits(value: Json): boolean }>> = {
  deny: { noun: "refusal", key: DECISION_KEY, fits: isWord(/^(?:deny|block)$/i) },
  ask: { noun: "question", key: DECISION_KEY, fits: isWord(/^(?:force_)?ask$/i) },
  context: { noun: "context", key: /^(?:hookspecificoutput\.)?additionalcontext$/, fits: isWord(/\S/) },
  input: {
    noun: "new input",
    // At the top level, tool_input is the event printed back.
    key: /^(?:hookspecificoutput\.)?(?:updatedinput|modifiedargs)$|^hookspecificoutput\.toolinput$/,
    fits: (value) => Object.keys(asObject(value) ?? {}).length > 0,
  },
};

/** The answer, with the first key that its caller ignores and where that belongs. Only `intents` are looked for. */
export function withIgnoredKey(
  answer: Answer,
  event: string,
  printed: JsonObject,
  spellings: Spellings,
  intents: readonly Intent[] = ["deny", "ask", "context", "input"],
): Answer {
  if (answer.decision !== "allow") return answer;
  const paths = pathsIn(printed, 3);
  for (const intent of intents) {
    if ((intent === "context" || intent === "input") && answer[intent] !== undefined) continue;
    const { noun, key, fits } = SIGNS[intent];
    const path = paths.find((at) => key.test(plainly(at)) && fits(valueAt(printed, at) ?? null));
    if (path === undefined) continue;
    const spelling = spellings[intent];
    const place = `${event} takes ${spelling === undefined ? `no ${noun}` : `its ${noun} as ${spelt(spelling)}`}`;
    if (answer.rejection === undefined) {
      const where = path.length === 1 ? " at the top level" : "";
      return { ...answer, ...ignored(`"${shortened(path.join("."), 80)}"${where} is ignored, and ${place}`) };
    }
    const isMisplaced = spelling !== undefined && valueAt(spelling, path) === undefined;
    return isMisplaced ? { ...answer, rejection: `${answer.rejection}, and ${place}` } : answer;
  }
  return answer;
}

const plainly = (path: readonly string[]): string => path.join(".").toLowerCase().replaceAll("_", "");

function pathsIn(value: Json, depth: number): string[][] {
  if (depth === 0 || !isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    [key],
    ...pathsIn(inner, depth - 1).map((path) => [key, ...path]),
  ]);
}
