import { WORDS } from "../../events/catalog.js";
import type { Action } from "../../model/action.js";
import type { AgentStep, Arena } from "../../run/agent/arena.js";
import type { Happening } from "../../run/agent/attempt.js";
import { attemptSteps } from "../../run/agent/attempt.js";
import { bothOf, inParallel } from "../../support/pool.js";

// Gets a real agent's outcome for each action, with the controls that make it a verdict.

export interface Try extends AgentStep {
  files?: Readonly<Record<string, string>>;
  /** What is expected of it. Any other outcome must come again in a run of its own. */
  isAsExpected(happening: Happening): boolean;
}

/** What came of an action with the hooks on, or why that says nothing of them. */
export type Observed = (Happening & { refusedControl?: Action }) | string;

const HARMLESS = "ls nonexistent-hookproof-control";

export async function observeAll(
  arena: Arena,
  tries: readonly Try[],
  jobs: number,
): Promise<Map<Try, Observed>> {
  // One run takes many actions, since an agent is slow to start.
  const batches = new Map<unknown, Try[]>();
  for (const one of tries) {
    const { action, files, addsLine } = one;
    const isAlone = addsLine || (action.prompt ?? action.event) !== undefined;
    const key = isAlone ? one : JSON.stringify([files, action.write !== undefined]);
    batches.set(key, [...(batches.get(key) ?? []), one]);
  }
  const results = new Map<Try, Observed>();
  await inParallel([...batches.values()], Math.ceil(jobs / 2), async (batch) => {
    for (const [index, result] of (await observeBatch(arena, batch)).entries()) {
      const one = batch[index] as Try;
      const isSettled = typeof result !== "string" && one.isAsExpected(result);
      let [alone = result] = isSettled || batch.length === 1 ? [] : await observeBatch(arena, [one]);
      // An agent may have a function of its own in place of a program, such as grep.
      if (alone === BY_OWN_RULES && one.action.command !== undefined && !one.addsLine)
        [alone = result] = await observeBatch(arena, [{ ...one, addsLine: true }]);
      results.set(one, alone);
    }
  });
  return results;
}

const NO_CONTROL = "it does not go ahead even with no hooks";
/** The one reason for no verdict that shows neither the agent nor a hook to be at fault. */
export const BY_OWN_RULES = `${NO_CONTROL}, as the agent's own rules hold it back: your permission settings, or those built in. Use an action that only a hook refuses`;

async function observeBatch(arena: Arena, batch: readonly Try[]): Promise<Observed[]> {
  const [{ action, files = {} }] = batch as [Try];
  const isOpening = (action.prompt ?? action.event) !== undefined;
  const harmless: AgentStep = {
    action: isOpening ? { prompt: WORDS.prompt } : { command: HARMLESS },
    hooks: batch.flatMap((one) => one.hooks),
  };
  const [control, guarded] = await bothOf(
    2,
    () => attemptSteps(arena, batch, files, true),
    () => attemptSteps(arena, isOpening ? batch : [harmless, ...batch], files, false),
  );
  const isRefused = isOpening && guarded.happenings[0]?.wentAhead === false;
  const usual = isRefused ? await attemptSteps(arena, [harmless], files, false) : guarded;
  const [ofHarmless] = usual.happenings;
  const refusedControl = ofHarmless?.wentAhead ? undefined : harmless.action;
  return batch.map((_, index) => {
    const happening = guarded.happenings[isOpening ? index : index + 1];
    const bare = control.happenings[index];
    if (bare === undefined || !bare.wentAhead)
      return bare === undefined || isOpening ? `${NO_CONTROL}: ${control.ending}` : BY_OWN_RULES;
    if (ofHarmless === undefined || !(ofHarmless.wentAhead || ofHarmless.hookRan))
      return `with the hooks on, even a harmless action does not go ahead, and no hook has refused it: ${usual.ending}`;
    if (happening === undefined) return `with the hooks on, the agent did not get to it: ${guarded.ending}`;
    if (!happening.wentAhead)
      return happening.hookRan
        ? { ...happening, refusedControl }
        : "it was held back, but no hook was seen to run for it";
    // What the model gets with no hooks too, as from a file of instructions, is no hook's work.
    const timesTold = (text: string): number | undefined => {
      const times = happening.timesTold(text);
      return times && times - (bare.timesTold(text) ?? 0);
    };
    return { ...happening, timesTold };
  });
}
