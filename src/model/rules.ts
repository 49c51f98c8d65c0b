// What the user says about registered hooks. hookproof.json and Nix spell it differently, and both are read into this.

import { listOf, type ObjectOf } from "../support/schema.js";
import type { FoundHook } from "./discovery.js";
import type { FindingCode } from "./names.generated.js";
import { option } from "./option.js";
import { PROBE_OPTIONS } from "./options.js";
import { EVENT } from "./values.js";

const { checks, failOn, sizes, timeout, env, envCases, sourceHints, payload } = PROBE_OPTIONS;

export const RULE_OPTIONS = {
  ...{ checks, failOn, sizes: { ...sizes, minItems: 1 }, timeout, env, envCases, sourceHints, payload },
  deny: option(listOf(EVENT), "events that the hook must deny"),
  ask: option(listOf(EVENT), "events about which the hook must ask the user"),
  allow: option(listOf(EVENT), "events that the hook must allow"),
};

interface Entry {
  fits(hook: FoundHook): boolean;
}

export interface Rule extends Entry, ObjectOf<typeof RULE_OPTIONS> {}

export interface RuleWaiver extends Entry {
  /** `not-proven` lets a hook go without a verdict, and `not-run` leaves it alone. */
  code: FindingCode | "not-proven" | "not-run";
  reason: string;
}

export interface Rules {
  rules: readonly Rule[];
  waivers: readonly RuleWaiver[];
}

export function rulesFor<R extends Rules>(hook: FoundHook, all: R | undefined): Pick<R, "rules" | "waivers"> {
  const fitting = (entry: Entry): boolean => entry.fits(hook);
  return { rules: all?.rules.filter(fitting) ?? [], waivers: all?.waivers.filter(fitting) ?? [] };
}
