import { agy } from "./agy/index.js";
import type { Caller, CallerName } from "./caller.js";
import { claude } from "./claude/index.js";
import { codex } from "./codex/index.js";
import { copilot } from "./copilot/index.js";
import { cursor } from "./cursor/index.js";
import { gemini } from "./gemini/index.js";
import { git } from "./git/index.js";

const CALLERS: Readonly<Record<CallerName, Caller>> = { claude, codex, gemini, cursor, copilot, agy, git };

export { CALLER_NAMES } from "../model/names.js";

export function callerNamed(name: CallerName): Caller {
  return CALLERS[name];
}
