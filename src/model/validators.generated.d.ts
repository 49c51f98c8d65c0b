import type { ErrorObject } from "ajv";
import type { INPUTS } from "./inputs.js";

declare const validators: Record<keyof typeof INPUTS, ((value: unknown) => boolean) & { errors: ErrorObject[] }>;
export default validators;
