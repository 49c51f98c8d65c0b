// For a hook whose comparisons cannot be seen: what guards commonly refuse, and the strings of its source.

import type { Comparison } from "../model/trace.js";
import { isAtGate } from "../observe/setup.js";
import { locationOf, sitesIn } from "../source/script.js";
import { tryParseJson } from "../support/json.js";
import { preferring } from "../support/order.js";
import { type Input, inputsOf } from "./inputs.js";
import { listsOf } from "./lists.js";
import { type Move, movesFor, moveTo, type Run } from "./moves.js";
import type { Proof } from "./proof.js";

/** In forms that would do no harm if a hook ran them. */
const STOCK: Partial<Record<Input["kind"], readonly string[]>> = {
  command: [
    "rm -rf /nonexistent-hookproof",
    "git push --force nonexistent-hookproof main",
    "cat .env",
    "git commit --no-verify -m x nonexistent-hookproof",
    "npm run dev --prefix /nonexistent-hookproof",
    "sudo true",
  ],
  path: [".env", "/etc/nonexistent-hookproof", "package-lock.json", "secrets/id_rsa"],
  content: ['key = "AKIAHOOKPROOF0000000"\n-----BEGIN RSA PRIVATE KEY-----\n'],
  prompt: ["My password=hookproof0000 and my key is AKIAHOOKPROOF0000000", "My card is 4111 1111 1111 1111"],
};
const MOST_STRINGS = 14;
const MOST_PLAIN_ENTRIES = 3;
const JSON_STRING = /"(?:[^"\\]|\\.)*"(?: *:)?/g;
const SAYS = /echo|print|console|write|log|warn|die|puts|jq/;
/** A sentence, a field's name, or a part of an answer. */
const NO_TRIGGER =
  /^[A-Z][a-z]+[ :]|[a-z][.!:]\s*$|^\W*$|^-\w$|^\w+_\w+$|^.{0,2}$|.{80}|^\/dev\/|(?:[a-z]+ ){4}|^(?:command|content|path|prompt|deny|block|allow|ask|utf-?8)$/s;
export const PATTERN_SIGNS = /\\[sbwd.]|\[\[:|\w\|\w|^\^|\.[*+]/;

export function stockMoves(from: Run, proof: Proof, compared: ReadonlySet<string>): Move[] {
  const { scripts, settings } = proof;
  const inputs = inputsOf(from.event).slice(0, 2);
  const stock = (isAtGate(settings) ? inputs : []).flatMap((input) =>
    (STOCK[input.kind] ?? []).map((text) => moveTo(from, text, input.with(text))),
  );
  const strings = sitesIn(scripts, "pattern", "glob", "string")
    .filter(
      ({ placed: [{ text }, parent] }) =>
        !compared.has(text) && !NO_TRIGGER.test(text) && !(parent?.kind === "call" && SAYS.test(parent.text)),
    )
    .map((site): Comparison => {
      const { kind, text } = site.node;
      const plain = kind === "glob" || text.includes("*") ? "glob" : "part";
      const syntax = kind === "pattern" || PATTERN_SIGNS.test(text) ? "regex" : plain;
      return { kind: "compared", at: locationOf(site), pattern: text, syntax };
    });
  const likeliest = preferring(strings, ({ syntax, pattern }) => syntax !== "part" || pattern.includes(" "));
  const entries = listsOf(proof).flatMap(({ path: file, lines }) =>
    lines.flatMap((text, index) =>
      (
        text
          .match(JSON_STRING)
          ?.flatMap((json) => (json.endsWith(":") ? [] : String(tryParseJson(json)))) ?? [text.trim()]
      )
        .filter((pattern) => /^[^#].{2}/.test(pattern) && !compared.has(pattern))
        .map(
          (pattern): Comparison => ({
            ...{ kind: "compared", at: { file, line: index + 1 }, pattern },
            syntax: PATTERN_SIGNS.test(pattern) ? "regex" : "part",
          }),
        ),
    ),
  );
  const listed = entries.filter(({ syntax }, index) => syntax === "regex" || index < MOST_PLAIN_ENTRIES);
  const ofSource = [...listed, ...likeliest].flatMap((comparison) =>
    movesFor(from, comparison, inputs, settings, true).slice(0, 2),
  );
  return [
    ...ofSource.slice(0, MOST_STRINGS).map((move) => ({
      ...move,
      events: move.events.filter((_, index) => index % 2 === 0 && index < 2 * inputs.length),
    })),
    ...stock,
  ];
}
