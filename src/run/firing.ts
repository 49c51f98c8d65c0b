import { join } from "node:path";
import type { DeadName } from "../callers/caller.js";
import { pickedIn } from "../callers/git/picking.js";
import { deadEvent, deadMatcher } from "../callers/index.js";
import { NOTES, NOWHERE, type SampleEvent } from "../events/catalog.js";
import { fileOfAction } from "../model/action.js";
import type { ScenarioEvent } from "../model/scenario.js";
import { isExecutableFile, isFile } from "../support/files.js";
import { sampleOf } from "./sample.js";
import type { Settings, Setup } from "./trial.js";

/** The event as the caller would send it, but for the paths of one trial. */
export function sampleFor(setup: Setup, event: ScenarioEvent): SampleEvent {
  const project = projectOf(setup);
  const file = join(project, fileOfAction(event.action) ?? NOTES);
  return sampleOf(setup, event, { ...NOWHERE, project, home: setup.host.home, file });
}

/** Why the caller runs this hook for no event at all. */
export function whyDead({ caller, wiring, event }: Settings): DeadName | undefined {
  const { dropped, switchedOff, matcher, condition } = wiring;
  if (dropped !== undefined) return { text: dropped, isCertain: true };
  const names = [
    deadEvent(caller, wiring.event),
    matcher === undefined ? undefined : deadMatcher(caller, matcher, event),
    condition === undefined ? undefined : caller.deadCondition?.(condition, event, matcher),
    switchedOff === undefined ? undefined : { text: switchedOff, isCertain: false },
  ];
  return names.find((name) => name?.isCertain) ?? names.find(Boolean);
}

/** Why the caller does not run this hook for this event, as a clause. */
export function whyNotFired(settings: Settings, sent: ScenarioEvent): string | undefined {
  const { caller, event, wiring } = settings;
  const dead = whyDead(settings);
  if (dead?.isCertain && !dead.isPartial) return dead.text;
  if (wiring.switchedOff !== undefined) return wiring.switchedOff;
  if (isPassedOver(settings)) return `${caller.title} ignores a hook that has no run bit`;
  const { picking } = settings.handling;
  if (picking?.runsAlways === false && pickedIn(sent, picking).length === 0)
    return "none of the files fits its `files`, `exclude` and `types`";
  const sample = sampleFor(settings, sent);
  const { matcher, condition } = wiring;
  if (sample.kind === "json" && !caller.matches(matcher, event, sample.value))
    return `the matcher "${matcher}" does not fit it`;
  if (!condition) return undefined;
  // Under git, a condition is a state such as a merge, which no trial is in.
  const meets = sample.kind === "json" && caller.meets?.(condition, event, sample.value, projectOf(settings));
  return meets === false ? `the condition "${condition}" does not fit it` : undefined;
}

export function isPassedOver({ caller, target: { launch } }: Setup): boolean {
  const [file = ""] = launch.kind === "exec" && caller.needsRunBit ? launch.argv : [];
  return isFile(file) && !isExecutableFile(file);
}

/** The project's folder, or a name for the scratch one of each trial. */
export const projectOf = ({ target }: Setup): string => target.project ?? "/project";
