import { cannotStart } from "./cannot-start.js";
import type { Check } from "./check.js";
import { hang } from "./hang.js";
import { unreadStdin } from "./unread-stdin.js";

/** In the order that they run. A cause comes before the checks that would see its consequences. */
export const CHECKS: readonly Check[] = [cannotStart, hang, unreadStdin];
