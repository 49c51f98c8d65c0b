import type { Caller } from "./caller.js";
import type { DeadName } from "./selection.js";

export function deadEvent(_caller: Caller, _event: string): DeadName | undefined {
  return undefined;
}

/** With `isPartial`, the matcher does fit something, but one of its alternatives is a slip. */
export function deadMatcher(
  _caller: Caller,
  _matcher: string,
  _event: string,
): (DeadName & { isPartial?: boolean }) | undefined {
  return undefined;
}
