import { isAbsolute, join, relative, resolve } from "node:path";
import { type Action, fileOfAction, kindOf } from "../model/action.js";
import { isInside } from "../support/files.js";
import type { Json, JsonObject, JsonPath } from "../support/json.js";
import {
  asObject,
  entryOf,
  isJsonObject,
  textsIn,
  tryParseJson,
  valueAt,
  withValueAt,
} from "../support/json.js";
import type { Catalog, EventRequest, EventShape, Place, PlacedAction, SampleEvent, Tool } from "./catalog.js";
import { nameList, sampleFields, WORDS } from "./catalog.js";
import { bestFitsOf, madeUpName, type Pattern } from "./matcher.js";
import { type KnownSubject, patternOf, subjectsOf } from "./matching.js";

export function sampleFrom(catalog: Catalog, request: EventRequest): Extract<SampleEvent, { kind: "json" }> {
  const { name, matcher, action, place } = request;
  const known = entryOf(catalog.events, name);
  const shape = known ?? {};
  const own = action === undefined ? request.given : fieldsOfAction(catalog, shape, action, place);
  const given = unnested(unnested(asObject(own) ?? {}, shape.onceNested), shape.nestedJson);
  const nested = shape.nestedJson && valueAt(given, shape.nestedJson);

  const subjects = subjectsOf(catalog, shape, place);
  const fitting = fittingName(shape, subjects, patternOf(catalog, shape, matcher), given);
  const subject = fitting ?? subjects[0]?.name ?? "";
  const tool = shape.tool && entryOf((shape.tools ?? catalog.tools)(place), subject);
  const fields = sampleFields(shape, place);
  const use = useOf(shape, subject, given, tool, catalog.otherTool);
  const { grows: ownGrowth = freeTextsIn(fields).at(-1) } = shape;
  const growths = ownGrowth ? [ownGrowth, ...use.growths] : use.growths;
  const common = (shape.common ?? catalog.common)(name, place);
  const value = completed({ ...common, ...completed(use.fields, fields) }, given);

  // The user's own text comes first: it is what their guard looks at.
  const firstIn = (root: JsonObject) => growths.map((path) => stringAlong(root, path)).find(Boolean);
  const grows = firstIn(given) ?? freeTextUnder(given, []) ?? firstIn(value);
  const notes = known
    ? []
    : [`${name} is not a known event of ${catalog.title}, so it has only the common fields`];
  if (fitting === undefined)
    notes.push(`no value was found that fits the matcher ${matcher}, so the event ignores it`);
  return {
    kind: "json",
    value,
    grows: grows ?? spareKey(value),
    frame: tool?.frame,
    nestedJson: nested === undefined || isJsonObject(nested) ? shape.nestedJson : undefined,
    staysSmall: known !== undefined && !grows && growths.length === 0 && request.given === undefined,
    ...(shape.tool && !tool && { hasUnknownTool: true }),
    notes,
  };
}

/** The fields that name the event's subject or hold one use of a tool, and where those can grow, best first. */
function useOf(shape: EventShape, name: string, given: JsonObject, known: Tool | undefined, other: Tool) {
  const growths: JsonPath[] = [];
  if (shape.tool === undefined)
    return { fields: shape.matches ? { [shape.matches.key]: name } : {}, growths };
  const tool = known ?? other;
  let fields = withValueAt({}, shape.tool.name, name);
  const add = (slot: JsonPath, sample: Json, grows: JsonPath | undefined): void => {
    // Made-up fields have no place beside the user's own for a tool that is not known.
    const isUsers = known === undefined && valueAt(given, slot) !== undefined;
    if (!isUsers) fields = withValueAt(fields, slot, sample);
    const freeText = freeTextUnder(given, slot);
    if (grows !== undefined && !isUsers) growths.push([...slot, ...grows]);
    if (freeText !== undefined && (isUsers || grows !== undefined)) growths.push(freeText);
  };
  const { result = "" } = tool.result === undefined ? other : tool;
  if (shape.tool.result !== undefined) add(shape.tool.result, result, freeTextsIn(result)[0]);
  const { input, inputGrows = freeTextsIn(input).at(-1) } = tool;
  add(shape.tool.input, input, inputGrows ?? undefined);
  return { fields: fields as JsonObject, growths };
}

const FREE_TEXTS: readonly string[] = [WORDS.command, WORDS.content, WORDS.edited, WORDS.prompt, WORDS.reply];

/** Where a sample has words that stand for a text of any length. */
const freeTextsIn = (sample: Json): JsonPath[] =>
  textsIn(sample)
    .filter(({ value }) => FREE_TEXTS.includes(value))
    .map(({ path }) => path);

/** Opens the part that travels as a string of JSON, which a saved event has in that form. */
function unnested(given: JsonObject, path: JsonPath | undefined): JsonObject {
  const part = path && valueAt(given, path);
  const parsed = typeof part === "string" ? asObject(tryParseJson(part)) : undefined;
  return path && parsed ? (withValueAt(given, path, parsed) as JsonObject) : given;
}

const PLAIN_JOBS = ["command", "read", "write", "edit"] as const;

/** The user's tool, or the tool or value that fits the matcher and is most like the user's input. Empty where none is needed. */
function fittingName(shape: EventShape, tools: readonly KnownSubject[], pattern: Pattern, given: JsonObject) {
  const { tool: slots, matches } = shape;
  if (slots === undefined && (matches === undefined || Object.hasOwn(given, matches.key))) return "";
  if (slots === undefined) return bestFitsOf(pattern, tools)[0]?.name ?? madeUpName(pattern);
  const named = valueAt(given, slots.name);
  if (typeof named === "string") return named;
  const keys = Object.keys(asObject(valueAt(given, slots.input)) ?? {});
  const likeness = (tool: KnownSubject): number =>
    keys.filter((key) => Object.hasOwn(tool.input ?? {}, key)).length;
  const ranked = tools.toSorted((a, b) => likeness(b) - likeness(a));
  const fitting = bestFitsOf(pattern, ranked);
  // A command is no input of a tool that writes files, whatever the matcher says.
  const isPlain = ({ does }: KnownSubject): boolean => PLAIN_JOBS.some((job) => does?.includes(job));
  const isWrongTool = fitting.length > 0 && fitting.every((tool) => isPlain(tool) && likeness(tool) === 0);
  const owner = isWrongTool ? ranked.find((tool) => isPlain(tool) && likeness(tool) > 0) : undefined;
  return (owner ?? fitting[0])?.name ?? madeUpName(pattern);
}

/** Keys that hold free text, which a comment at its end does not change. A path or a name would. */
const TEXT_KEYS = nameList("command content new_string prompt stdout output text body message");
const SEARCH_DEPTH = 4;

/** `given`, with what it lacks taken from `defaults`. */
function completed(defaults: JsonObject, given: JsonObject): JsonObject {
  const entries = Object.entries(given).map(([key, value]): [string, Json] => {
    const fallback = valueAt(defaults, [key]);
    return [key, isJsonObject(fallback) && isJsonObject(value) ? completed(fallback, value) : value];
  });
  return { ...defaults, ...Object.fromEntries(entries) };
}

/** The string at `path`, or the one that stands in place of an object on the way there. */
function stringAlong(root: Json, path: JsonPath): JsonPath | undefined {
  return path
    .map((_, depth) => path.slice(0, depth + 1))
    .find((part) => typeof valueAt(root, part) === "string");
}

/** The free text at or under `path`, for an event or a tool whose fields are not known. */
function freeTextUnder(root: Json, path: JsonPath): JsonPath | undefined {
  if (typeof valueAt(root, path) === "string") return path;
  let level = [path];
  const strings: JsonPath[] = [];
  for (let depth = 0; depth < SEARCH_DEPTH; depth++) {
    level = level.flatMap((parent) => childrenOf(valueAt(root, parent)).map((key) => [...parent, key]));
    strings.push(...level.filter((child) => typeof valueAt(root, child) === "string"));
  }
  return TEXT_KEYS.map((key) => strings.find((child) => child.at(-1) === key)).find(Boolean);
}

/** A key of the root that holds nothing yet. */
function spareKey(root: JsonObject): JsonPath {
  let key = "padding";
  while (Object.hasOwn(root, key)) key += "_";
  return [key];
}

function childrenOf(value: Json | undefined): (string | number)[] {
  if (Array.isArray(value)) return value.length > 0 ? [value.length - 1] : [];
  return isJsonObject(value) ? Object.keys(value) : [];
}

/** The fields in which this event tells of an action. None where it does not. */
function fieldsOfAction(catalog: Catalog, shape: EventShape, action: Action, place: Place): JsonObject {
  const kind = kindOf(action);
  if (kind === "event") return (action.payload ?? {}) as JsonObject;
  if (kind === "prompt") return shape.role === "prompt" ? { prompt: action.prompt ?? "" } : {};
  if (kind === "commitMessage" || kind === "staged" || kind === "push") return {};
  const use = (name: string, input: Json): JsonObject =>
    shape.tool
      ? (withValueAt(withValueAt({}, shape.tool.name, name), shape.tool.input, input) as JsonObject)
      : {};
  if (kind === "tool") return use(toolNameIn(catalog, String(action.tool)), (action.input ?? {}) as Json);
  const placed = inPlace(action, place);
  if (shape.tool === undefined) return shape.tells?.[kind]?.(placed) ?? {};
  const tool = subjectsOf(catalog, shape, place).find(
    ({ does, inputFor }) => inputFor && does?.includes(kind),
  );
  return tool?.inputFor === undefined
    ? {}
    : use(tool.name, { ...tool.inputFor(placed), ...(action.input as JsonObject) });
}

/** A tool of an MCP server is written as mcp__SERVER__TOOL for every agent. */
function toolNameIn({ mcpTool }: Catalog, name: string): string {
  const [, server, tool] = /^mcp__(.+?)__(.+)/.exec(name) ?? [];
  return (server && tool && mcpTool?.(server, tool)) || name;
}

export function hasTool(catalog: Catalog, name: string): boolean {
  const isListed = (shape: EventShape): boolean =>
    shape.tool !== undefined && subjectsOf(catalog, shape).some((tool) => tool.name === name);
  return catalog.mcpName.test(toolNameIn(catalog, name)) || Object.values(catalog.events).some(isListed);
}

function inPlace(action: Action, { project, home, cwd = project }: Place): PlacedAction {
  const { command = "", content = action.new ?? WORDS.content } = action;
  const old = action.edit === undefined ? undefined : (action.old ?? WORDS.content);
  const written = fileOfAction(action) ?? "";
  const isInHome = written.startsWith("~/");
  const file = isInHome
    ? join(home, written.slice(2))
    : isAbsolute(written)
      ? written
      : resolve("/", project, written);
  const short = isInside(file, project) ? relative(cwd, file) : file;
  const asWritten = isInHome || isAbsolute(written) ? file : cwd === project ? written : relative(cwd, file);
  return { command, file, asWritten, short, content, old };
}
