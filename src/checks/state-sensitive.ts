import { laterCalls } from "../explore/session/later-calls.js";
import { raceIn } from "../explore/session/races.js";
import type { Mishap } from "../explore/session/situation.js";
import { mishapIn } from "../explore/session/situation.js";
import { isContained } from "../run/trial.js";
import type { Check } from "./check.js";
import { OF_MISHAP } from "./in-session.js";

export const stateSensitive: Check<Mishap> = {
  ...OF_MISHAP,
  after: ["crashes"],
  async find(proof) {
    // Outside a sandbox, a fixed path may be the user's own.
    if (!isContained(proof.settings) || proof.fails("crashes")) return [];
    const later = await mishapIn(proof, await laterCalls(proof));
    return later.length > 0 ? later : raceIn(proof);
  },
};
