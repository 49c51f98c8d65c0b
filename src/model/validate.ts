import { ProbeError } from "../support/errors.js";
import { pathName, type Violation, violationOf } from "../support/violation.js";
import { INPUTS } from "./inputs.js";
import validators from "./validators.generated.js";

export type InputName = keyof typeof INPUTS;

export function violationIn(
  input: InputName,
  value: unknown,
  name?: (path: readonly string[]) => string,
): Violation | undefined {
  const validate = validators[input];
  return validate(value) ? undefined : violationOf(validate.errors, { schema: INPUTS[input], value }, name);
}

/** Refuses a wrong name or type: a misspelt `expect` that was passed over would be a false pass. */
export function check(input: InputName, value: unknown, subject = "the options object"): void {
  const name = (path: readonly string[]): string =>
    path.length === 0
      ? subject
      : /^\d/.test(path[0] ?? "")
        ? `item ${path[0]} of ${subject}`
        : pathName(path);
  const violation = violationIn(input, withoutUndefined(value), name);
  if (violation !== undefined) throw new ProbeError(violation.text);
}

function withoutUndefined(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, item]) => item !== undefined));
}
