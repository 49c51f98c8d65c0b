import { agy } from "./agy/profile.js";
import { claude } from "./claude/profile.js";
import { codex } from "./codex/profile.js";
import { copilot } from "./copilot/profile.js";
import { cursor } from "./cursor/profile.js";
import { gemini } from "./gemini/profile.js";
import { git } from "./git/profile.js";
import type { Caller, CallerName } from "./types.js";

const CALLERS: Readonly<Record<CallerName, Caller>> = { claude, codex, gemini, cursor, copilot, agy, git };

export { CALLER_NAMES } from "../model/names.js";

export function callerNamed(name: CallerName): Caller {
  return CALLERS[name];
}
