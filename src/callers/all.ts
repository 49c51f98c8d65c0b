// biome-ignore-all assist/source/organizeImports: this is the order in which users see them
// One line for each caller. After a change, run `npm run generate`.
export { claude } from "./claude/index.js";
export { codex } from "./codex/index.js";
export { gemini } from "./gemini/index.js";
export { cursor } from "./cursor/index.js";
export { copilot } from "./copilot/index.js";
export { agy } from "./agy/index.js";
export { git } from "./git/index.js";
