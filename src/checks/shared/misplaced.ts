// Where a hook that refuses nothing may be looking for the action instead.

import { join } from "node:path";
import { AGENTS } from "../../callers/agents.js";
import { type Catalog, entryOf, type Tool, WORDS } from "../../events/catalog.js";
import { NOWHERE } from "../../events/event.js";
import { readingsIn } from "../../hook/hints/variables.js";
import type { ScenarioEvent } from "../../model/scenario.js";
import type { Environment } from "../../model/values.js";
import { realVariables } from "../../run/setup.js";
import type { Trial } from "../../run/trial.js";
import { takenBy } from "../../run/trial.js";
import { type Json, type JsonObject, valueAt, withValueAt } from "../../support/json.js";
import { listed } from "../../support/numbers.js";
import { shellLine } from "../../support/shell-quote.js";
import type { Proof, Settings } from "../proof.js";
import { holdsBack, sampleFor } from "./firing.js";
import { ladderOf } from "./ladder.js";
import { meaningOf } from "./meaning.js";
import type { QuietDoor } from "./triggers.js";
import { explorationOf, firstRefused, tryEvent } from "./triggers.js";

/** The hook refuses an action only when it is sent in a way in which its caller never sends it. */
export interface Misplaced {
  trial: Trial;
  /** As a phrase: `in the field "input.command"`. */
  where: string;
  /** Where reading another field is not the cure. */
  fix?: string;
}

const HOLDERS = [
  "input",
  "toolInput",
  "tool_input",
  "toolArgs",
  "tool_args",
  "params",
  "parameters",
  "arguments",
  "args",
  "tool",
  "data",
];
const KEYS = {
  command: ["command", "cmd"],
  file: ["file_path", "filePath", "filepath", "path", "file", "filename"],
  prompt: ["prompt", "user_prompt", "userPrompt", "message", "text"],
  url: ["url", "uri"],
  content: ["sql", "query", "command"],
};
const TOOL_KEYS = ["tool_name", "toolName", "tool", "name"];
const CARRIES_INPUT = /TOOL|INPUT|COMMAND|FILE|PROMPT|ARG/;
const QUOTING_JQ = /\bjq +['"]?\.\w/;
const FOR_RELATIVE =
  "Take the project's folder off the path before matching it, or let each pattern start with */.";
const MOST_CANDIDATES = 4;

export async function misplacedIn(proof: Proof): Promise<(Misplaced & { door: QuietDoor }) | undefined> {
  const { quiet, triggers, swallowed } = await explorationOf(proof);
  const refusals = await Promise.all(
    triggers.map(async (trial) =>
      holdsBack(await meaningOf(trial, proof.settings.event)) ? [trial.scenario.event] : [],
    ),
  );
  for (const { door, candidates } of swallowed ? [] : quiet) {
    const search = (
      send: (event: ScenarioEvent) => Promise<Trial>,
      most = MOST_CANDIDATES,
    ): Promise<Trial | undefined> => firstRefused(proof, candidates.slice(0, most), door.control, send);
    const trial =
      door.kind === "file"
        ? await search(
            (event) => tryEvent(proof, { ...event, words: { ...event.words, isRelative: true } }),
            2 * MOST_CANDIDATES,
          )
        : undefined;
    if (trial !== undefined) return { trial, door, where: "with a relative path", fix: FOR_RELATIVE };
    if (refusals.flat().some(({ words }) => words?.[door.kind] !== undefined)) continue;
    const found =
      (await inFields(proof, door, search)) ??
      (await underOtherName(proof, door, search)) ??
      (await withoutQuotes(proof, search)) ??
      (await inVariables(proof, door, search)) ??
      (await inArguments(proof, door, search));
    if (found !== undefined) return { ...found, door };
  }
  return undefined;
}

type Search = (send: (event: ScenarioEvent) => Promise<Trial>) => Promise<Trial | undefined>;

function textOf({ words }: ScenarioEvent, { kind }: QuietDoor, { target }: Settings): string {
  return kind === "file"
    ? join(target.project ?? "/project", words?.file ?? "")
    : (words?.[kind] ?? WORDS[kind]);
}

async function inFields(proof: Proof, door: QuietDoor, search: Search): Promise<Misplaced | undefined> {
  const { settings, source } = proof;
  const sample = sampleFor(settings, door.control);
  const sent = sample.kind === "json" ? sample.value : {};
  const isNamed = (key: string): boolean => source.some((line) => new RegExp(`[."']${key}\\b`).test(line));
  const isFree = (path: string[]): boolean =>
    valueAt(sent, path) === undefined && typeof (valueAt(sent, path.slice(0, -1)) ?? {}) === "object";
  const tool = Object.values(door.control.given ?? {}).find((value) => typeof value === "string");
  const paths = KEYS[door.kind]
    .filter(isNamed)
    .flatMap((key) => [[key], ...HOLDERS.filter(isNamed).map((holder) => [holder, key])])
    .filter(isFree);
  const toolPaths = TOOL_KEYS.filter((key) => tool && isNamed(key) && !paths.some(([first]) => first === key))
    .map((key) => [key])
    .filter(isFree);
  const sender = (fields: readonly string[][]) => (event: ScenarioEvent) => {
    const given = fields.reduce<Json>(
      (all, path) =>
        withValueAt(all, path, toolPaths.includes(path) ? String(tool) : textOf(event, door, settings)),
      event.given ?? {},
    );
    return tryEvent(proof, { ...event, given: given as JsonObject });
  };
  let needed = [...paths, ...toolPaths];
  let trial = needed.length === 0 ? undefined : await search(sender(needed));
  if (trial === undefined) {
    // A guard with a list of what may pass refuses the harmless event too, once it finds it.
    needed = paths.filter((path) => path.length === 1);
    trial =
      needed.length === 0 ? undefined : await firstRefused(proof, [door.control], undefined, sender(needed));
  }
  if (trial === undefined) return undefined;
  const event = { ...trial.scenario.event, given: door.control.given };
  for (const path of needed) {
    const rest = needed.filter((other) => other !== path);
    if ((await meaningOf(await sender(rest)(event), settings.event)) !== "allow") needed = rest;
  }
  return needed.length === 0
    ? undefined
    : { trial, where: `with the field ${listed(needed.map((path) => `"${path.join(".")}"`))}` };
}

/** The hook tests for the name that another agent has for this tool. */
async function underOtherName(
  proof: Proof,
  { job, control }: QuietDoor,
  search: Search,
): Promise<Misplaced | undefined> {
  const { settings, source } = proof;
  const { catalog } = settings.caller;
  const slot = catalog && entryOf(catalog.events, settings.event)?.tool?.name;
  if (slot === undefined || job === undefined) return undefined;
  const toolsOf = (one: Catalog | undefined): [string, Tool][] => Object.entries(one?.tools(NOWHERE) ?? {});
  const own = toolsOf(catalog).map(([name]) => name);
  const name = AGENTS.flatMap((agent) => toolsOf(agent.catalog))
    .flatMap(([name, { does }]) => (does?.includes(job) && !own.includes(name) ? name : []))
    .find((name) =>
      source.some((line) => new RegExp(`["']${name}["']|= ${name}\\b|\\b${name}\\)`).test(line)),
    );
  if (name === undefined) return undefined;
  const sample = sampleFor(settings, control);
  const input = entryOf(catalog?.events ?? {}, settings.event)?.tool?.input ?? [];
  const usual = withValueAt({}, input, (sample.kind === "json" && valueAt(sample.value, input)) || {});
  const trial = await search((event) =>
    tryEvent(proof, { ...event, given: withValueAt(usual, slot, name) as JsonObject }),
  );
  return trial && { trial, where: `from a tool named "${name}"` };
}

/** Without -r, jq prints a text as JSON, which no pattern for its start or its end fits. */
async function withoutQuotes(proof: Proof, search: Search): Promise<Misplaced | undefined> {
  if (!proof.source.some((line) => QUOTING_JQ.test(line))) return undefined;
  const trial = await search((event) => tryEvent(proof, event, { flagged: { program: "jq", flag: "-r" } }));
  return (
    trial && {
      trial,
      where: "where jq prints it without quotes",
      fix: "Give jq the option -r, so that it prints the bare text.",
    }
  );
}

async function inVariables(proof: Proof, door: QuietDoor, search: Search): Promise<Misplaced | undefined> {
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
    Object.fromEntries(names.map((name) => [name, carried(name, textOf(event, door, settings))]));
  const trial =
    names.length === 0 ? undefined : await search((event) => tryEvent(proof, event, { env: envOf(event) }));
  return trial && { trial, where: `in the variable ${listed(names)}` };
}

async function inArguments(proof: Proof, door: QuietDoor, search: Search): Promise<Misplaced | undefined> {
  const { settings, source } = proof;
  const { launch } = settings.target;
  const [baseline] = await ladderOf(proof);
  if (takenBy(baseline) > 0 || !source.some((line) => /\$\{?[12@*]|\bargv\b/.test(line))) return undefined;
  const start = launch.kind === "shell" ? launch.line : shellLine(launch.argv);
  const tool = Object.values(door.control.given ?? {}).filter((value) => typeof value === "string");
  const forms = (event: ScenarioEvent): string[][] => {
    const sample = sampleFor(settings, event);
    const text = textOf(event, door, settings);
    return [[text], [...tool, text], [JSON.stringify(sample.kind === "json" && sample.value)]];
  };
  for (const form of forms(door.control).keys()) {
    const trial = await search((event) =>
      tryEvent(proof, event, { line: `${start} ${shellLine(forms(event)[form] ?? [])}` }),
    );
    if (trial !== undefined) return { trial, where: "in an argument" };
  }
  return undefined;
}
