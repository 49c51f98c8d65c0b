import { FINDING_CODES, type FindingCode } from "../model/names.generated.js";
import * as all from "./all.js";
import type { Check, Fault } from "./check.js";
import { OF_MISHAP } from "./in-session.js";

/** A code without its check and its wording does not compile. */
export const CHECKS: Readonly<Record<FindingCode, Check>> = all;

const withCauses = (code: FindingCode): FindingCode[] => [
  ...(CHECKS[code].after ?? []).flatMap(withCauses),
  code,
];

/** A cause comes before the checks that would see its consequences. */
export const CHECK_ORDER: readonly FindingCode[] = [...new Set(FINDING_CODES.flatMap(withCauses))];

/** What puts a fault into words. */
export const tellerOf = (code: FindingCode, fault: Fault): Omit<Check, "find"> =>
  "wording" in fault ? (OF_MISHAP as Omit<Check, "find">) : CHECKS[code];
