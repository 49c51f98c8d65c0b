import { dirname, resolve } from "node:path";
import type { ErrorObject, ValidateFunction } from "ajv";
import schema from "../../schemas/config.schema.json" with { type: "json" };
import type { Config } from "../model/rules.js";
import { parseSize } from "../model/size.js";
import { messageOf } from "../support/errors.js";
import type { Finder } from "./find/finder.js";
import { field, fieldsOf, itemsOf, type Node, plainOf, textOf } from "./syntax/node.js";

export const CONFIG_NAME = "hookproof.json";

let validator: Promise<ValidateFunction> | undefined;

/** Undefined for a file that is absent, and for one that is broken, which is reported. */
export async function readConfig(finder: Finder, file: string): Promise<Config | undefined> {
  const document = finder.read(file);
  if (document === undefined) return undefined;
  const { root, repeats } = document;
  // ajv is slow to load, and most projects have no such file.
  validator ??= import("ajv").then(({ default: { Ajv } }) =>
    new Ajv({ allowUnionTypes: true, ownProperties: true, validateSchema: false }).compile(schema),
  );
  const validate = await validator;
  const version = field(root, "version");
  const flaws: [number, string][] = repeats.map(({ path, line }) => [
    line,
    `"${path.at(-1)}" is given twice`,
  ]);
  if (typeof version?.value === "number" && version.value > 1) {
    flaws.push([version.line, `it is of version ${version.value}, and this hookproof reads version 1`]);
  } else if (validate(plainOf(root))) flaws.push(...badSizes(root));
  else flaws.push(...(validate.errors ?? []).slice(0, 1).map((error) => flawOf(error, root)));
  for (const [line, message] of flaws) finder.report("error", file, line, message);
  if (flaws.length > 0) return undefined;

  const entries = <T>(key: string): T[] =>
    itemsOf(field(root, key)).map((node) => ({ ...(plainOf(node) as T), line: node.line }));
  const exclude = itemsOf(field(root, "exclude")).map((node) => resolve(dirname(file), textOf(node) ?? ""));
  return { file, exclude, rules: entries("hooks"), waivers: entries("waivers") };
}

function badSizes(root: Node): [number, string][] {
  const sizes = itemsOf(field(root, "hooks")).flatMap((rule) => itemsOf(field(rule, "sizes")));
  return sizes.flatMap(({ line, value }): [number, string][] => {
    try {
      parseSize(String(value));
      return [];
    } catch (error) {
      return [[line, messageOf(error)]];
    }
  });
}

function flawOf(
  { instancePath, keyword, params, message, propertyName }: ErrorObject,
  root: Node,
): [number, string] {
  const steps = instancePath.split("/").slice(1);
  const path = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  const key: string | undefined = params.additionalProperty ?? propertyName;
  let node = root;
  for (const step of key === undefined ? path : [...path, key]) {
    node = fieldsOf(node).get(step) ?? itemsOf(node)[Number(step)] ?? node;
  }
  const subject = path.length === 0 ? "it" : path.join(".").replace(/\.(\d+)(?=\.|$)/g, "[$1]");
  if (propertyName !== undefined) return [node.line, `"${propertyName}" is not the name of a variable`];
  const clauses: Record<string, () => string> = {
    additionalProperties: () => `has the unknown key "${key}"`,
    required: () => `needs a "${params.missingProperty}"`,
    enum: () => `must be one of ${params.allowedValues.join(", ")}`,
    const: () => `must be ${params.allowedValue}`,
    pattern: () => "must not be empty",
    type: () => `must be of type ${[params.type].flat().join(" or ")}`,
  };
  return [node.line, `${subject} ${clauses[keyword]?.() ?? message}`];
}
