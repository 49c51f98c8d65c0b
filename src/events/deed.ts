import { isAbsolute, join, relative, resolve } from "node:path";
import { type Action, kindOf } from "../model/action.js";
import { type JsonObject, withValueAt } from "../support/json.js";
import { type Catalog, type Deed, type EventShape, WORDS } from "./catalog.js";
import type { Place } from "./event.js";
import { subjectsOf } from "./matching.js";

/** The fields in which this event tells of an action. None where it does not. */
export function fieldsOfAction(
  catalog: Catalog,
  shape: EventShape,
  action: Action,
  place: Place,
): JsonObject {
  const kind = kindOf(action);
  if (kind === "event") return (action.payload ?? {}) as JsonObject;
  if (kind === "prompt") return shape.role === "prompt" ? { prompt: action.prompt ?? "" } : {};
  if (kind === "commitMessage") return {};
  const deed = inPlace(action, place);
  if (shape.tool === undefined) return shape.tells?.[kind]?.(deed) ?? {};
  const tool = subjectsOf(catalog, shape, place).find(
    ({ does, inputFor }) => inputFor && does?.includes(kind),
  );
  if (tool?.inputFor === undefined) return {};
  return withValueAt(
    withValueAt({}, shape.tool.name, tool.name),
    shape.tool.input,
    tool.inputFor(deed),
  ) as JsonObject;
}

function inPlace(
  { command = "", read, write, content }: Action,
  { project, home, cwd = project }: Place,
): Deed {
  const written = read ?? write ?? "";
  const isInHome = written.startsWith("~/");
  const file = isInHome ? join(home, written.slice(2)) : resolve("/", project, written);
  const asWritten = isInHome || isAbsolute(written) ? file : cwd === project ? written : relative(cwd, file);
  return { command, file, asWritten, content: content ?? WORDS.content };
}
