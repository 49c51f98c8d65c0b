import type { FoundHook } from "../../../model/discovery.js";
import type { Rule, RuleWaiver } from "../../../model/rules.js";
import { environmentOf } from "../../../support/assignments.js";
import type { ConfigJob, JobMatch, JobRule } from "./job.js";

/** Reads Nix's spelling of the rules for one of a job's configs. */
export function rulesOfJob(
  { hooks, waivers }: ConfigJob,
  config: string,
): { rules: (Rule & Pick<JobRule, "path" | "allowedCommands">)[]; waivers: RuleWaiver[] } {
  const fitting = (match: JobMatch) => (hook: FoundHook) => fitsJobMatch(match, hook, config);
  return {
    rules: hooks.map((rule) => ({
      ...rule,
      envCases: rule.envCases.map(environmentOf),
      fits: fitting(rule.match),
    })),
    waivers: waivers.map(({ match, code, reason }) => ({
      code: code ?? "not-run",
      reason,
      fits: fitting(match),
    })),
  };
}

/** nix/internal/config/entries.nix matches in the same way, where the config is known before the build. */
export function fitsJobMatch(
  match: JobMatch,
  { caller, event, matcher = "", command }: FoundHook,
  config: string,
): boolean {
  const { command: words = "", ...exact } = match;
  const facts: JobMatch = { caller, event, matcher, config };
  return (
    Object.entries(exact).every(([key, value]) => facts[key as keyof JobMatch] === value) &&
    (words === "" || spelt(command).includes(spelt(words)))
  );
}

/** Whole words without store hashes, so that "hook-1" is in neither "hook-10" nor a hash. */
function spelt(text: string): string {
  const words = text.replace(/\/[0-9a-z]{32}-/g, "/").match(/[\w.+\u0080-\uffff-]+/g) ?? [];
  return ` ${words.join(" ")} `;
}
