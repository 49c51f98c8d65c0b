import { callerNamed } from "../callers/index.js";
import type { Place, SampleEvent } from "../events/event.js";
import type { ScenarioEvent } from "../model/scenario.js";
import type { Setup } from "./setup.js";

/** The event of a scenario, as its caller would send it from this place. */
export function sampleOf(
  setup: Pick<Setup, "caller" | "event" | "matcher">,
  { given, action, shapedAs }: ScenarioEvent,
  place: Place,
): SampleEvent {
  const caller = shapedAs === undefined ? setup.caller : callerNamed(shapedAs.caller);
  const name = shapedAs?.event ?? setup.event;
  if (action?.event !== undefined)
    return caller.sample({ name, given: action.payload as ScenarioEvent["given"], place });
  // What an agent tries does not depend on the hook that watches it.
  const matcher = action === undefined && shapedAs === undefined ? setup.matcher : undefined;
  return caller.sample({ name, matcher, given, action, place });
}
