import { OUTCOMES, ofLoss, withoutHook } from "../describe/consequences.js";
import { tooNewForMac } from "../explore/old-interpreters.js";
import type { Unportable } from "../explore/other-platform.js";
import { platformsOf, unportableCalls } from "../explore/other-platform.js";
import type { Platform } from "../model/platform.js";
import { THIS_PLATFORM } from "../model/platform.js";
import type { Check } from "./check.js";

const TITLES: Readonly<Record<Platform, string>> = { linux: "Linux", macos: "A stock Mac" };

export const notPortable: Check<Unportable> = {
  after: ["crashes"],
  async find(proof) {
    const platforms = proof.isOrdinary ? platformsOf(proof.settings) : [];
    const faults: Unportable[] = [];
    for (const platform of platforms) faults.push(...(await unportableCalls(proof, platform)));
    // On a Mac the hook has run under its real interpreters.
    const isOfMac = platforms.includes("macos") && (THIS_PLATFORM !== "macos" || platforms.length > 1);
    return [...faults, ...(isOfMac ? await tooNewForMac(proof) : [])];
  },
  message: ({ platform, what, loss, control }) =>
    `${TITLES[platform]} does not have ${what}.${loss ? ` Without it, ${loss.text}.` : control ? " The hook has no fallback for it." : ""}`,
  consequence: ({ control, trial, loss }, settings) =>
    control && loss ? ofLoss({ control, trial }, settings) : control ? "no-effect" : withoutHook(settings),
  effect: ({ consequence, platform, loss }) =>
    `For whoever runs it on ${platform === "macos" ? "a Mac" : "Linux"}, ${loss ? OUTCOMES[consequence] : "that line fails"}.`,
  fix: ({ cure }) => cure,
};
