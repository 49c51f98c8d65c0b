import { FINDING_CODES, type FindingCode } from "../model/names.generated.js";
import * as all from "./all.js";
import type { Check } from "./check.js";

/** A code without its check and its wording does not compile. */
export const CHECKS: Readonly<Record<FindingCode, Check>> = all;

const withCauses = (code: FindingCode): FindingCode[] => [
  ...(CHECKS[code].after ?? []).flatMap(withCauses),
  code,
];

/** A cause comes before the checks that would see its consequences. */
export const CHECK_ORDER: readonly FindingCode[] = [...new Set(FINDING_CODES.flatMap(withCauses))];
