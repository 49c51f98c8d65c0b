import { badOutput } from "./bad-output.js";
import { blockedWriter } from "./blocked-writer.js";
import { cannotStart } from "./cannot-start.js";
import type { Check } from "./check.js";
import { earlyPaths } from "./shared/guesses.js";
import { hang } from "./hang.js";
import { heldOutput } from "./held-output.js";
import { lateInput } from "./late-input.js";
import { namedCaps } from "./named-caps.js";
import { sizeSensitive } from "./size-sensitive.js";
import { socketStdin } from "./socket-stdin.js";
import { strayBytes } from "./stray-bytes.js";
import { unquotedPath } from "./unquoted-path.js";
import { unreadStdin } from "./unread-stdin.js";
import { wrongDecision } from "./wrong-decision.js";

/** In the order that they run. A cause comes before the checks that would see its consequences. */
export const CHECKS: readonly Check[] = [
  cannotStart,
  hang,
  unreadStdin,
  namedCaps,
  earlyPaths,
  lateInput,
  socketStdin,
  heldOutput,
  blockedWriter,
  wrongDecision,
  sizeSensitive,
  badOutput,
  unquotedPath,
  strayBytes,
];
