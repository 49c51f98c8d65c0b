import type { Ajv, ValidateFunction } from "ajv";
import type { Json } from "./json.js";
import type { Schema } from "./schema.js";
import { pathName, violationOf } from "./violation.js";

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
