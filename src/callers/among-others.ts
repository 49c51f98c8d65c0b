import type { Catalog } from "../events/catalog.js";
import type { JsonObject } from "../support/json.js";
import type { Caller } from "./caller.js";
import { counterpartsOf } from "./counterparts.js";
import { foreignField } from "./foreign-fields.js";
import { slipIn } from "./matcher-slips.js";

/** An agent that also understands the other agents' names for its events and tools. */
export function amongOthers(caller: Caller, catalogs: readonly Catalog[]): Caller {
  const { catalog } = caller;
  if (catalog === undefined) return caller;
  return {
    ...caller,
    eventsFor(action) {
      if (action.event === undefined) return caller.eventsFor(action);
      const events = counterpartsOf(catalog, action.event, catalogs);
      // An agent may send one event in two shapes, of which a payload has one.
      const payload = (action.payload ?? {}) as JsonObject;
      const fitting = events.filter(
        (name) => (payload.hook_event_name ?? name) === name && !foreignField(catalog, name, payload),
      );
      return fitting.length > 0 ? fitting : events;
    },
    sample(request) {
      // A slip gets the tool that was meant, never one made up to fit it.
      const slip =
        request.matcher === undefined ? undefined : slipIn(catalog, request.matcher, request.name, catalogs);
      return caller.sample(
        slip?.suggestion === undefined || !slip.fitsNothing
          ? request
          : { ...request, matcher: slip.suggestion },
      );
    },
  };
}
