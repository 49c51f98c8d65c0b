import type { Ajv, ErrorObject, SchemaObject } from "ajv";
import type { Json } from "./json.js";

export type Schema = SchemaObject;
export type Properties = Readonly<Record<string, Schema>>;

export const ANY: Schema = {};
export const STRING: Schema = { type: "string" };
export const BOOLEAN: Schema = { type: "boolean" };
export const OBJECT: Schema = { type: "object" };

export const choice = (...values: Json[]): Schema => ({ enum: values });
export const object = (properties: Properties, required: readonly string[] = []): Schema => ({
  type: "object",
  properties,
  required,
});
/** An object in which any other key is an error. */
export const closed = (properties: Properties, required: readonly string[] = []): Schema => ({
  ...object(properties, required),
  additionalProperties: false,
});
export const orNull = (schema: Schema): Schema =>
  schema.enum ? choice(...schema.enum, null) : { ...schema, nullable: true };

let validator: Promise<Ajv> | undefined;
const interned = new Map<string, Schema>();

/** The first way in which a value breaks a schema, as a clause. ajv is slow to load, so it loads here. */
export async function violationOf(schema: Schema, value: Json): Promise<string | undefined> {
  validator ??= import("ajv").then(
    ({ default: { Ajv } }) =>
      new Ajv({ meta: false, validateSchema: false, allowUnionTypes: true, ownProperties: true }),
  );
  // ajv keeps what it compiled by the schema's identity.
  const key = JSON.stringify(schema);
  if (!interned.has(key)) interned.set(key, schema);
  const validate = (await validator).compile(interned.get(key) ?? schema);
  const error = validate(value) ? undefined : validate.errors?.[0];
  return error && clauseOf(error);
}

function clauseOf({ instancePath, keyword, params, message }: ErrorObject): string {
  const path = instancePath.split("/").slice(1);
  const named = (...more: string[]): string => JSON.stringify([...path, ...more].join(".").slice(0, 80));
  if (keyword === "additionalProperties") return `${named(params.additionalProperty)} is not a known key`;
  if (keyword === "required") return `${named(params.missingProperty)} is missing`;
  const subject = path.length > 0 ? named() : "it";
  if (keyword !== "enum")
    return `${subject} ${String(message).replace(/^must be (?=(\w))/, (_, first) => `must be ${/[aeiou]/.test(first) ? "an" : "a"} `)}`;
  const values = (params.allowedValues as Json[]).filter((value) => value !== null);
  return `${subject} must be ${values.map((value) => JSON.stringify(value)).join(" or ")}`;
}
