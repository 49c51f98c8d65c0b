import type { Ajv, ErrorObject, ValidateFunction } from "ajv";
import type { Json } from "./json.js";
import type { Schema } from "./schema.js";
import { listed, nearestName, shortened } from "./text.js";

/** One way in which a value breaks a schema. */
export interface Violation {
  /** To the value or the key that is wrong. */
  path: string[];
  /** A sentence without its full stop, which opens with the path. */
  text: string;
}

export const TYPE_WORDS: Readonly<Record<string, string>> = {
  array: "a list",
  boolean: "true or false",
  integer: "a whole number",
  number: "a number",
  object: "an object",
  string: "a string",
};

/** Words ajv's first error. `name` gives what the reader calls the value at a path. */
export function violationOf(
  errors: readonly ErrorObject[],
  root: { schema: Schema; value: unknown },
  name: (path: readonly string[]) => string = pathName,
): Violation {
  // The errors of a choice between schemas end with the choice's own, and the deepest before it says more.
  const error = errors.reduce((best, next) =>
    next.instancePath.length > best.instancePath.length ? next : best,
  );
  const { keyword, params, propertyName } = error;
  const path = stepsOf(error.instancePath);
  const isChoice = errors.at(-1)?.keyword === "anyOf" && errors.at(-1)?.instancePath === error.instancePath;
  const schemaAt = ({ schemaPath }: ErrorObject): Schema =>
    follow(root.schema, stepsOf(schemaPath).slice(0, -1)) as Schema;
  const schema = schemaAt(error);
  if (propertyName !== undefined)
    return { path: [...path, propertyName], text: `${shown(propertyName)} is not ${schema.title}` };
  if (keyword === "required") {
    const key = String(params.missingProperty);
    return { path, text: `${name(path)} needs ${/^[aeiou]/.test(key) ? "an" : "a"} "${key}"` };
  }
  if (keyword === "additionalProperties") {
    const key = String(params.additionalProperty);
    const meant = nearestName(key, Object.keys(schema.properties ?? {}));
    const hint = meant === undefined ? "" : `; did you mean "${meant}"?`;
    return { path: [...path, key], text: `${name(path)} has the unknown key ${shown(key)}${hint}` };
  }
  const value = follow(root.value, path);
  const isBlank = keyword === "pattern" && String(value).trim() === "";
  if (isBlank || keyword === "minItems" || keyword === "minProperties")
    return { path, text: `${name(path)} must not be empty` };
  if (keyword === "enum" && path.length === 1 && typeof value === "string")
    return {
      path,
      text: `unknown ${name(path)} ${shown(value)}: choose from ${schema.enum?.filter(Boolean).join(", ")}`,
    };
  const wanted = wordsFor(isChoice ? schemaAt(errors.at(-1) ?? error) : schema);
  return { path, text: `${name(path)} must be ${wanted}, not ${shown(value)}` };
}

/** What a schema takes, as a noun phrase. */
function wordsFor(schema: Schema): string {
  if (schema.title !== undefined) return schema.title;
  if (schema.const !== undefined) return String(schema.const);
  const values = schema.enum?.filter((value) => value !== null && value !== "");
  if (values !== undefined)
    return values.length > 2 ? `one of ${values.join(", ")}` : listed(values.map(shown), "or");
  const types = [schema.type ?? []].flat().map((type) => TYPE_WORDS[type] ?? type);
  return listed(types, "or");
}

export function pathName(path: readonly string[]): string {
  return path.length === 0 ? "it" : shortened(path.join(".").replace(/\.(\d+)(?=\.|$)/g, "[$1]"), 80);
}

function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(shortened(value, 80));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? (value.length > 0 ? "a list" : "an empty list") : "an object";
}

function stepsOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function follow(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, step) => (value as Record<string, unknown> | undefined)?.[step], root);
}

let compiler: Promise<Ajv> | undefined;
const compiled = new Map<string, ValidateFunction>();

/** The first way in which a value breaks a schema that is only known at run time. ajv is slow to load, so it loads here. */
export async function mismatchOf(schema: Schema, value: Json): Promise<string | undefined> {
  compiler ??= import("ajv").then(
    ({ default: { Ajv } }) =>
      new Ajv({ meta: false, validateSchema: false, allowUnionTypes: true, ownProperties: true }),
  );
  const key = JSON.stringify(schema);
  const validate = compiled.get(key) ?? (await compiler).compile(schema);
  compiled.set(key, validate);
  const name = (path: readonly string[]): string => (path.length === 0 ? "it" : `"${pathName(path)}"`);
  return validate(value) ? undefined : violationOf(validate.errors ?? [], { schema, value }, name).text;
}
