// The action in another form than its caller gives it.

import { subjectsOf } from "../../events/matching.js";
import type { ScenarioEvent } from "../../model/scenario.js";
import { type StepOf, stepsOf } from "../../model/trace.js";
import type { Settings } from "../../run/trial.js";
import { examplesOf } from "../../source/patterns.js";
import { type Json, type JsonPath, valueAt } from "../../support/json.js";
import { type Input, isMarked, withFields } from "../inputs.js";
import { comparisonsIn, isMet, type Run } from "../moves.js";
import { type Proof, scenarioOf } from "../proof.js";
import type { Reshape } from "../search.js";
import { eventValueOf, shapeOf } from "../seeds.js";
import { fedWith, type Way } from "./way.js";

const CALL = '"$real" "$@"';

/** The event reaches the hook, but not as it is to the program in it that would judge it. */
export function throughPrograms({ settings }: Proof, own: readonly Run[], hasEmptyTest: boolean): Way[] {
  if (settings.caller.sendsLines) return [];
  const started = own.flatMap(({ trace }) => stepsOf(trace, "started"));
  const parsers = started.filter(({ words: [name = ""] }) =>
    /^(?:jq|python[\d.]*|node|perl|ruby)$/.test(name),
  );
  const wrapping = (
    { at, words: [program = ""] }: StepOf<"started">,
    where: string,
    fix: string,
    lines: string[],
    feeds = true,
  ): Way => ({
    ...{ where, fix, at },
    reshape: (event) => {
      const feeding = feeds ? [fedWith(JSON.stringify(eventValueOf(settings, event)), CALL)] : [];
      return scenarioOf(settings, event, { wrapped: [{ program, code: [...lines, ...feeding].join("\n") }] });
    },
  });
  const quoting = parsers.findLast(
    ({ words }) => words[0] === "jq" && !words.some((word) => /^-\w*[rjn]|^--raw/.test(word)),
  );
  const withDocument = parsers.find(
    ({ words }) =>
      words[0] !== "jq" && (words.includes("-") || words.slice(1).every((word) => /^-[a-zA-Z]$/.test(word))),
  );
  const last = parsers.findLast((one) => one !== withDocument);
  const seesEvent =
    !hasEmptyTest && own.some((run) => comparisonsIn(run).some(({ subject = "" }) => isMarked(subject)));
  return [
    quoting &&
      wrapping(
        quoting,
        "where jq prints it without quotes",
        "Give jq the option -r, so that it prints the bare text.",
        ['exec "$real" -r "$@"'],
        false,
      ),
    withDocument &&
      wrapping(
        withDocument,
        `where ${withDocument.words[0]} gets the event on its stdin, which the here-document takes`,
        "Put the code of the here-document in a file, and start that.",
        [
          'case $* in "" | -[a-zA-Z]) set -- "$@" - ;; esac',
          `case " $* " in *" - "*) ;; *) exec ${CALL} ;; esac`,
          `code=$(cat); flag=${withDocument.words[0]?.startsWith("python") ? "-c" : "-e"}`,
          'for word; do shift; if [ "$word" = - ]; then set -- "$@" $flag "$code"; else set -- "$@" "$word"; fi; done',
        ],
      ),
    last &&
      !seesEvent &&
      wrapping(
        last,
        `if ${last.words[0]} is handed the event again, which an earlier command has taken off stdin`,
        `stdin can be read only once. Keep the event, and hand it to each call:\n  event=$(cat)\n  printf %s "$event" | ${last.words[0]} …`,
        ["input=$(cat; echo .)", `[ "$input" = . ] || { printf %s "\${input%.}" | ${CALL}; exit; }`],
      ),
  ].flatMap((way) => way || []);
}

/** A path from the project's folder, or a branch's bare name, where no comparison of the whole one could be met. */
export function inShortForm({ settings }: Proof, own: readonly Run[], unseen: readonly Input[]): Way[] {
  const missed = own.find(
    (run) =>
      run.move?.aim &&
      !run.move.runs.some(isMet) &&
      unseen.some(
        ({ name, kind }) =>
          name === run.event.rule?.input && (kind === "path" || kind === "ref") && name !== "file",
      ),
  );
  const [where, fix] = settings.caller.sendsLines
    ? ["with the bare name of the branch", "Take refs/heads/ off the ref before you compare it."]
    : [
        "with a relative path",
        "Take the project's folder off the path before matching it, or let each pattern start with */.",
      ];
  const reshape: Reshape = (event) => scenarioOf(settings, event, { isShortened: true });
  return missed ? [{ where, fix, at: missed.event.rule?.at, reshape }] : [];
}

function withField(settings: Settings, path: JsonPath, valueFor: (event: ScenarioEvent) => Json): Reshape {
  return (event) => scenarioOf(settings, withFields(event, { path, value: valueFor(event) }));
}

/** With a name that the hook compares the tool's with, and that its caller does not have. */
export function underOtherNames({ settings }: Proof, seed: Run): Way[] {
  const { catalog } = settings.caller;
  const shape = shapeOf(settings);
  const slot = shape.tool?.name;
  if (catalog === undefined || slot === undefined) return [];
  const ours = subjectsOf(catalog, shape).map(({ name }) => name);
  const isForeign = (name: string): boolean =>
    /^[\w-]+$/.test(name) && !ours.includes(name) && !catalog.mcpName.test(name);
  return comparisonsIn(seed)
    .filter(({ subject }) => subject === undefined || subject === seed.tool)
    .flatMap((one) => examplesOf(one).map((name) => ({ name, at: one.at })))
    .filter(({ name }) => isForeign(name))
    .slice(0, 3)
    .map(({ name, at }) => ({
      where: `from a tool named "${name}"`,
      at,
      reshape: withField(settings, slot, () => name),
    }));
}

/** As the caller's earlier releases sent a tool's input, or with another layout of the transcript. */
export function inOtherForms({ settings }: Proof, own: readonly Run[]): Way[] {
  const [seed] = own as [Run];
  const { onceNested } = shapeOf(settings);
  const reader = own.find(({ event }) => event.transcript)?.trace.find(({ kind }) => kind === "read");
  return [
    ...(onceNested ? [onceNested] : []).map((path) => ({
      where: `where "${path.join(".")}" is a string of JSON, as it was in earlier releases`,
      fix: `Parse "${path.join(".")}" only where it is a string.`,
      at: stepsOf(seed.trace, "failed")[0]?.at,
      reshape: withField(settings, path, (event) =>
        JSON.stringify(valueAt(eventValueOf(settings, event), path)),
      ),
    })),
    ...(own.some(({ event }) => event.transcript) ? (["flat", "text"] as const) : []).map((layout) => ({
      where: `where a row of the transcript has ${layout === "flat" ? '"role" and "content" at its top' : 'a string as its "message.content"'}`,
      fix: 'A row has its role in "message.role", and "message.content" is a list of blocks.',
      at: reader?.at,
      isByName: true,
      reshape: (event: ScenarioEvent) =>
        scenarioOf(settings, {
          ...event,
          transcript: { reply: event.transcript?.reply ?? "myreply", layout },
        }),
    })),
  ];
}
