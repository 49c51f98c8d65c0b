import { readingsIn } from "../../../hook/hints/variables.js";
import type { ScenarioEvent } from "../../../model/scenario.js";
import type { Environment } from "../../../model/values.js";
import { realVariables } from "../../../run/setup.js";
import { takenBy } from "../../../run/trial.js";
import { listed } from "../../../support/numbers.js";
import { shellLine, shellQuote } from "../../../support/shell-quote.js";
import type { Proof, Settings } from "../../proof.js";
import { sampleFor } from "../firing.js";
import { ladderOf } from "../ladder.js";
import type { QuietDoor } from "../triggers.js";
import { tryEvent } from "../triggers.js";

import { actionTextOf, KEYS, type Misplaced, type Seek } from "./search.js";

const CARRIES_INPUT = /TOOL|INPUT|COMMAND|FILE|PROMPT|ARG/;
const CODE_ON_STDIN = /\b(python[\d.]*|node|perl|ruby)\b[^|;]*?(?<!<)<<(?!<)/;
const READS_STDIN = /stdin|Sync\(0|open\(0|\binput\(\)/i;

export async function inVariables(
  proof: Proof,
  door: QuietDoor,
  search: Seek,
): Promise<Misplaced | undefined> {
  const { settings, source } = proof;
  const set = realVariables(settings);
  const names = [...new Set(readingsIn(source).map(({ name }) => name))].filter(
    (name) => CARRIES_INPUT.test(name) && set[name] === undefined,
  );
  const tool = Object.values(door.control.given ?? {}).find((value) => typeof value === "string");
  const isJson = source.some((line) => /jq|json/i.test(line));
  const carried = (name: string, text: string): string =>
    /TOOL_NAME|_TOOL$/.test(name)
      ? String(tool)
      : isJson && /(?:INPUT|ARGS)$/.test(name)
        ? JSON.stringify({ [KEYS[door.kind][0] ?? ""]: text })
        : text;
  const envOf = (event: ScenarioEvent): Environment =>
    Object.fromEntries(names.map((name) => [name, carried(name, actionTextOf(event, door, settings))]));
  const trial =
    names.length === 0 ? undefined : await search((event) => tryEvent(proof, event, { env: envOf(event) }));
  return trial && { trial, where: `in the variable ${listed(names)}` };
}

export async function inArguments(
  proof: Proof,
  door: QuietDoor,
  search: Seek,
): Promise<Misplaced | undefined> {
  const { settings, source } = proof;
  const { launch } = settings.target;
  const [baseline] = await ladderOf(proof);
  if (takenBy(baseline) > 0 || !source.some((line) => /\$\{?[12@*]|\bargv\b/.test(line))) return undefined;
  const start = launch.kind === "shell" ? launch.line : shellLine(launch.argv);
  const tool = Object.values(door.control.given ?? {}).filter((value) => typeof value === "string");
  const forms = (event: ScenarioEvent): string[][] => {
    const text = actionTextOf(event, door, settings);
    return [[text], [...tool, text], [jsonOf(event, settings)]];
  };
  for (const form of forms(door.control).keys()) {
    const trial = await search((event) =>
      tryEvent(proof, event, { line: `${start} ${shellLine(forms(event)[form] ?? [])}` }),
    );
    if (trial !== undefined) return { trial, where: "in an argument" };
  }
  return undefined;
}

/** An interpreter whose code is a here-document has that for its stdin, and so never sees the event. */
export async function behindHereDocument(proof: Proof, search: Seek): Promise<Misplaced | undefined> {
  const { settings, source } = proof;
  const program = source.map((line) => CODE_ON_STDIN.exec(line.slice(0, 500))?.[1]).find(Boolean);
  if (program === undefined || !source.some((line) => READS_STDIN.test(line))) return undefined;
  const codeFor = (event: ScenarioEvent): string =>
    [
      'case $* in "" | -[a-zA-Z]) set -- "$@" - ;; esac',
      'case " $* " in *" - "*) ;; *) exec "$real" "$@" ;; esac',
      'code=$TMPDIR/here-document; cat >"$code"',
      'for word; do shift; [ "$word" != - ] || word=$code; set -- "$@" "$word"; done',
      `printf %s ${shellQuote(jsonOf(event, settings))} | "$real" "$@"`,
    ].join("\n");
  const trial = await search((event) =>
    tryEvent(proof, event, { wrapped: { program, code: codeFor(event) } }),
  );
  return (
    trial && {
      trial,
      where: `where ${program} gets the event on its stdin, which the here-document takes`,
      fix: `Put the code of the here-document in a file, and start ${program} with that.`,
    }
  );
}

function jsonOf(event: ScenarioEvent, settings: Settings): string {
  const sample = sampleFor(settings, event);
  return JSON.stringify(sample.kind === "json" && sample.value);
}
