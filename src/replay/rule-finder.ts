import { isGate } from "../callers/caller.js";
import { callerNamed } from "../callers/index.js";
import { ruleKey } from "../explore/moves.js";
import type { Replayed, ReplayReport } from "../model/replay.js";
import type { RuleRecord } from "../model/report.js";
import { lastLineOf, lineKey, stepsOf } from "../model/trace.js";
import { widthOf } from "../prove/cases.js";
import type { Invocation } from "../prove/dispatch.js";
import { shownPlace } from "../prove/findings.js";
import { checkHook, traceOf } from "../prove/hook.js";
import { resultUnlessRun } from "../prove/registered.js";
import type { Proving, Registration } from "../prove/settings.js";
import { settingsFor } from "../prove/settings.js";
import { remembered } from "../support/maps.js";
import { firstOfEach } from "../support/order.js";
import { inParallel } from "../support/tasks.js";

/** Tells which of a hook's rules has held an action back, and in the end which never did. */
export class RuleFinder {
  readonly #known = new Map<Registration, Promise<RuleRecord[]>>();
  readonly #fired = new Set<string>();

  constructor(private readonly proving: Proving) {}

  async firedIn({ registration, settings, run }: Invocation): Promise<Replayed["rule"]> {
    if (settings === undefined) return undefined;
    const [rules, trace] = [await this.#rulesOf(registration), await traceOf(settings)];
    const met = stepsOf(trace, "compared")
      .filter(({ result }) => result)
      .reverse();
    const lines = new Set(trace.flatMap(({ at }) => lineKey(shownPlace(at, settings) ?? at)));
    const byPattern = met.flatMap(({ pattern }) => rules.filter((rule) => rule.pattern === pattern));
    const compared = new Set(stepsOf(trace, "compared").map(({ pattern }) => pattern));
    const [rule] = [
      ...byPattern,
      ...rules.filter(({ at, pattern }) => !compared.has(pattern) && lines.has(lineKey(at))).reverse(),
    ];
    const last = lastLineOf(trace);
    if (rule === undefined)
      return { at: last && shownPlace(last, settings), pattern: met[0]?.pattern ?? run.command };
    for (const one of [rule, ...byPattern]) this.#fired.add(ruleKey(one));
    return { at: rule.at, pattern: rule.pattern };
  }

  /** Of the hooks that an action must get past. */
  async idleAmong(all: readonly Registration[]): Promise<ReplayReport["idleRules"]> {
    const guards = all.filter(({ hook, absent }) => {
      const caller = callerNamed(hook.caller);
      return absent === undefined && caller.catalog !== undefined && isGate(caller.roleOf(hook.event));
    });
    const rules = (await inParallel(guards, widthOf(this.proving), (one) => this.#rulesOf(one))).flat();
    return firstOfEach(rules, ruleKey)
      .filter((rule) => !this.#fired.has(ruleKey(rule)))
      .map(({ at, pattern }) => ({ at, pattern }));
  }

  #rulesOf(one: Registration): Promise<RuleRecord[]> {
    return remembered(this.#known, one, async () => {
      if (resultUnlessRun(one, this.proving) !== undefined) return [];
      const settings = await settingsFor(one, this.proving);
      return (await checkHook({ ...settings, only: [], sizes: [1000], sizesChosen: true })).rules ?? [];
    });
  }
}
