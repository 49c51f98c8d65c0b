import { CALLER_NAMES, type CallerName } from "../model/names.generated.js";
import * as all from "./all.js";
import { amongOthers } from "./among-others.js";
import type { Caller } from "./caller.js";

const DESCRIBED: Readonly<Record<CallerName, Caller>> = all;

export const CATALOGS = CALLER_NAMES.flatMap((name) => DESCRIBED[name].catalog ?? []);

export const CALLERS: readonly Caller[] = CALLER_NAMES.map((name) => amongOthers(DESCRIBED[name], CATALOGS));

export function callerNamed(name: CallerName): Caller {
  return CALLERS[CALLER_NAMES.indexOf(name)] as Caller;
}
