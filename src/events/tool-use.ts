import {
  isJsonObject,
  type Json,
  type JsonObject,
  type JsonPath,
  valueAt,
  withValueAt,
} from "../support/json.js";
import { type EventShape, entryOf, type Tool } from "./catalog.js";
import { freeTextUnder } from "./complete.js";
import { nameFitting } from "./matcher.js";

type Slots = NonNullable<EventShape["tool"]>;
type Tools = Readonly<Record<string, Tool>>;

/** The user's tool, or the one that fits the matcher and is most like the user's input. */
export function toolNameFor(
  slots: Slots,
  tools: Tools,
  matcher: string | undefined,
  given: JsonObject,
): string | undefined {
  const named = valueAt(given, slots.name);
  if (typeof named === "string") return named;
  const input = valueAt(given, slots.input);
  const keys = isJsonObject(input) ? Object.keys(input) : [];
  const likeness = ([, tool]: [string, Tool]): number =>
    keys.filter((key) => Object.hasOwn(tool.input, key)).length;
  const ranked = Object.entries(tools).sort((a, b) => likeness(b) - likeness(a));
  const fitting = nameFitting(
    matcher,
    ranked.flatMap(([name, tool]) => [name, ...(tool.aliases ?? [])]),
  );
  return ranked.find(([, tool]) => tool.aliases?.includes(fitting ?? ""))?.[0] ?? fitting;
}

/** The fields of one use of a tool, and where they can grow, best first. */
export function toolUse(
  slots: Slots,
  name: string,
  tools: Tools,
  otherTool: Tool,
  given: JsonObject,
): { fields: JsonObject; growths: JsonPath[] } {
  const known = entryOf(tools, name);
  const tool = known ?? otherTool;
  let fields = withValueAt({}, slots.name, name);
  const growths: JsonPath[] = [];
  const add = (slot: JsonPath, sample: Json, grows: JsonPath | undefined): void => {
    // Made-up fields have no place beside the user's own for a tool that is not known.
    const isUsers = known === undefined && valueAt(given, slot) !== undefined;
    if (!isUsers) fields = withValueAt(fields, slot, sample);
    const freeText = freeTextUnder(given, slot);
    if (grows !== undefined && !isUsers) growths.push([...slot, ...grows]);
    if (freeText !== undefined && (isUsers || grows !== undefined)) growths.push(freeText);
  };
  if (slots.result !== undefined) {
    const source = tool.result === undefined ? otherTool : tool;
    add(slots.result, source.result ?? "", source.resultGrows);
  }
  add(slots.input, tool.input, tool.inputGrows);
  return { fields: fields as JsonObject, growths };
}
