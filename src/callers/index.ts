import { CALLER_NAMES, type CallerName } from "../model/names.generated.js";
import * as all from "./all.js";
import type { Caller } from "./caller.js";

const BY_NAME: Readonly<Record<CallerName, Caller>> = all;

export const CALLERS: readonly Caller[] = CALLER_NAMES.map(callerNamed);

export function callerNamed(name: CallerName): Caller {
  return BY_NAME[name];
}
