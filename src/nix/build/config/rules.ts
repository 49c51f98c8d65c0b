import type { FoundHook } from "../../../model/discovery.js";
import type { Match } from "./job.js";

/** nix/internal/config/entries.nix matches in the same way, where the config is known before the build. */
export function fits(match: Match, hook: FoundHook, config: string): boolean {
  const { caller, event, matcher = "" } = hook;
  const { command = "", ...exact } = match;
  const facts: Match = { caller, event, matcher, config };
  return (
    Object.entries(exact).every(([key, value]) => facts[key as keyof Match] === value) &&
    (command === "" || spelt(hook.command).includes(spelt(command)))
  );
}

/** Whole words without store hashes, so that "hook-1" is in neither "hook-10" nor a hash. */
function spelt(text: string): string {
  const words = text.replace(/\/[0-9a-z]{32}-/g, "/").match(/[\w.+\u0080-\uffff-]+/g) ?? [];
  return ` ${words.join(" ")} `;
}
