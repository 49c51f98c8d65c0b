import { tryEvent } from "../explore/proof.js";
import { isSlow, nativeSeriesOf } from "../explore/sizes.js";
import { lastLineOf } from "../model/trace.js";
import { isDenied } from "../observe/meaning.js";
import { isAtStop } from "../observe/setup.js";
import { asObject } from "../support/json.js";
import type { Check } from "./check.js";

/** More than the few times that a hook may insist on purpose. */
const EARLIER_STOPS = 7;

export const stopLoop: Check = {
  after: ["crashes"],

  async find(proof) {
    const { settings, base } = proof;
    const [first] = await nativeSeriesOf(proof);
    const isMarked = first.sample.kind === "json" && Object.hasOwn(first.sample.value, "stop_hook_active");
    if (!(proof.isOrdinary || base.event.guessed) || base.event.expect) return [];
    if (!isMarked || !isAtStop(settings) || proof.found("crashes") || isSlow(first)) return [];
    if (!(await isDenied(first, settings))) return [];
    const again = { ...base.event, given: { ...asObject(base.event.given), stop_hook_active: true } };
    if (!(await isDenied(await tryEvent(proof, again), settings))) return [];
    const trial = await tryEvent(proof, again, { past: { calls: EARLIER_STOPS } });
    return (await isDenied(trial, settings)) ? [{ trial, isWarning: true }] : [];
  },
  locate: lastLineOf,

  message: () =>
    `The hook sends the agent back to work ${EARLIER_STOPS + 1} times in a row, though stop_hook_active says that it has done so before.`,
  consequence: () => "stalls",
  effect: (_, { caller }) =>
    `${caller.title} goes on working, and using tokens, for as long as the hook objects.`,

  fix: () => ({
    shell:
      'Let the agent stop the second time. If the loop is meant, waive this finding.\n  [ "$(jq .stop_hook_active <<<"$event")" = true ] && exit 0',
    other: "Exit 0 when the event's stop_hook_active is true. If the loop is meant, waive this finding.",
  }),
};
