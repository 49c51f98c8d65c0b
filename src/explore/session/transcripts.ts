// A hook that reads the transcript, at the start of a session and late in one.

import type { World } from "../../model/scenario.js";
import { differenceOf } from "../../observe/difference.js";
import { LONG_TRANSCRIPT } from "../../run/sample.js";
import { oncePer } from "../../support/maps.js";
import { grouped } from "../../support/text.js";
import type { Proof } from "../proof.js";
import { scenarioOf } from "../proof.js";
import { isOverLimit } from "../sizes.js";
import { useOfTranscript } from "../surroundings.js";
import type { Harm, Mishap, Situation, Wording } from "./situation.js";
import { breaks, mishapIn, opens, runsThat } from "./situation.js";

const LONG = {
  when: `With a transcript of ${grouped(LONG_TRANSCRIPT.rows)} rows`,
  cause: "A long session's transcript is that large",
  fix: 'Read only its end, in one program, and never pass it as an argument:\n  tail -n 200 "$transcript" | jq …',
};
const UNWRITTEN = {
  when: "Before the transcript is first written",
  cause: "A session's first events name a file that is not there yet",
  fix: "Take a transcript that is not there for an empty one.",
};

const overruns: Harm = async (_, trial, { settings }) =>
  isOverLimit(trial, settings)
    ? `it takes longer than the ${settings.limitSeconds} s that it has`
    : undefined;

const drags: Harm = async (_, { timedOut }, { settings }) =>
  timedOut ? `it is still running after ${settings.timeoutMs / 1000} s` : undefined;

/** A hook may mean to decide otherwise late in a session, so only a failure counts. */
const chokes: Harm = async (control, trial, { settings }) => {
  const { broken, kind, text } = (await differenceOf(control, trial, settings)) ?? {};
  return broken && kind !== "timeout" && kind !== "decision" ? text : undefined;
};

async function withTranscript(proof: Proof, transcript: World["transcript"], wording: Wording) {
  const picked = await runsThat(proof, ({ trace }) => useOfTranscript(trace));
  return picked.map(({ run, at }) => ({
    ...wording,
    run,
    at,
    varied: scenarioOf(proof.settings, run.event, { transcript }),
  }));
}

/** One mishap at most, of either kind. */
export const inLongSession = oncePer(async (proof: Proof): Promise<Mishap[]> => {
  const [first, ...others] = await withTranscript(proof, "long", LONG);
  const judged = (one: Situation): Situation => ({
    ...one,
    errors: [overruns, chokes],
    warnings: [drags, ...(one.run.event.rule?.input === "transcript" ? [opens] : [])],
  });
  const found = first ? await mishapIn(proof, [judged(first)]) : [];
  return found.length > 0 ? found : mishapIn(proof, others.map(judged));
});

export async function beforeTranscript(proof: Proof): Promise<Situation[]> {
  const { caller, event } = proof.settings;
  const situations = caller.mayLackTranscript?.(event)
    ? await withTranscript(proof, "unwritten", UNWRITTEN)
    : [];
  return situations.map((one) => ({ ...one, errors: [breaks] }));
}
