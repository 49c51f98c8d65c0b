import { isNearMiss } from "../../support/nearest-name.js";
import { BrokenFile, type Document, HANDLER_KEYS } from "./node.js";
import { LENGTH_LIMIT, parseYaml } from "./yaml.js";

const HANDLER = new RegExp(`\\b(?:${HANDLER_KEYS.join("|")})["']?:`);

/** The YAML between the two `---` lines that `text` consists of. */
export function parseFrontMatter(text: string): Document {
  if (text.length > LENGTH_LIMIT) throw new BrokenFile("its front matter is longer than 100,000 characters");
  const lines = text.trimEnd().split(/\r?\n/).slice(0, -1).with(0, "");
  try {
    return parseLines(lines);
  } catch {
    // Agents accept a description such as "Use when: ...", which is not YAML.
    return parseLines(onlyHooks(lines));
  }
}

/** Whether front matter needs parsing: it has the key "hooks", or handlers under a misspelling of it. */
export function mentionsHooks(text: string): boolean {
  const lines = text.split("\n");
  return lines.some((line) => keyOf(line) === "hooks") || lineOfHooks(lines) !== undefined;
}

/** The line of the key that holds handlers, in text that may not be YAML. */
export function lineOfHooks(lines: readonly string[]): number | undefined {
  const kept = onlyHooks(lines);
  const handler = kept.findIndex((line) => HANDLER.test(line));
  return handler === -1 ? undefined : kept.slice(0, handler + 1).findLastIndex(opensHooks) + 1;
}

function keyOf(line: string): string {
  return /^["']?([\w-]+)["']?[ \t]*:/.exec(line)?.[1] ?? "";
}

/** A key such as "hook" with plain text after it is someone's own. */
function opensHooks(line: string): boolean {
  const key = keyOf(line);
  return key === "hooks" || (isNearMiss(key, "hooks") && /^[^:]*:\s*(?:[{#&]|$)/.test(line));
}

/** Makes comments of the other top-level keys, so that the rest keep their line numbers. */
function onlyHooks(lines: readonly string[]): string[] {
  let inHooks = false;
  return lines.map((line) => {
    if (/^[^\s#-]/.test(line)) inHooks = opensHooks(line);
    return inHooks ? line : "#";
  });
}

function parseLines(lines: readonly string[]): Document {
  return parseYaml(`${lines.join("\n")}\n`, "its front matter");
}
