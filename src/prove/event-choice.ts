import type { Caller, Place } from "../callers/caller.js";
import { generic } from "../callers/generic/index.js";
import { callerNamed } from "../callers/index.js";
import { checkedPayload, readJsonPayload, readLinesPayload } from "../events/payload-file.js";
import { ProbeError } from "../support/errors.js";
import type { JsonObject } from "../support/json.js";
import type { ProbeOptions } from "./settings.js";

/** Who sends which event. */
export interface EventChoice {
  caller: Caller;
  event: string;
  /** Nobody named the event, so the hook may be meant for another. */
  eventAssumed: boolean;
  matcher: string | undefined;
  /** The user's own event, not yet completed. */
  given: JsonObject | string | undefined;
}

const ANY_PLACE: Place = {
  project: "/project",
  home: "/home",
  transcript: "/transcript.jsonl",
  file: "/project/notes.txt",
  sessionId: "00000000-0000-4000-8000-000000000000",
};

export async function chooseEvent(options: ProbeOptions): Promise<EventChoice> {
  const caller = options.caller === undefined ? generic : callerNamed(options.caller);
  const given = givenEvent(options, caller);
  const source = options.payloadFile === undefined ? "the payload" : `the payload ${options.payloadFile}`;
  const named = typeof given === "object" ? given.hook_event_name : undefined;
  if (typeof named === "string" && options.event !== undefined && named !== options.event) {
    throw new ProbeError(`${source} is a ${named} event, but the event asked for is ${options.event}`);
  }
  const event = options.event ?? (typeof named === "string" ? named : defaultEvent(caller, options));
  if (event === "") throw new ProbeError(`the event has an empty name${named === "" ? ` in ${source}` : ""}`);

  if (given !== undefined) {
    const sample = caller.sample({ name: event, matcher: options.matcher, given, place: ANY_PLACE });
    if (sample.kind === "none")
      throw new ProbeError(`${caller.title} sends ${event} no stdin, so ${source} has no use`);
    const flaw = sample.kind === "json" ? await caller.checkEvent(event, sample.value) : undefined;
    if (flaw !== undefined)
      throw new ProbeError(`${source} is not a ${event} event of ${caller.title}: ${flaw}`);
  }
  return {
    caller,
    event,
    eventAssumed: options.event === undefined && named === undefined,
    matcher: options.matcher,
    given,
  };
}

function givenEvent({ payload, payloadFile }: ProbeOptions, caller: Caller): JsonObject | string | undefined {
  if (payload !== undefined && payloadFile !== undefined)
    throw new ProbeError("give payload or payloadFile, not both");
  if (caller.name !== "git") {
    if (payloadFile !== undefined) return readJsonPayload(payloadFile);
    return payload === undefined ? undefined : checkedPayload(payload, "the payload");
  }
  if (payloadFile !== undefined) return readLinesPayload(payloadFile);
  if (typeof payload === "object") throw new ProbeError("a payload for git is lines of text, not an object");
  return payload?.replace(/\n?$/, "\n");
}

/** A guard is asked before the tool runs, not after. */
function defaultEvent(caller: Caller, { expect }: ProbeOptions): string {
  if (expect === undefined) return caller.defaultEvent;
  if (caller.name === "generic") return "PreToolUse";
  return caller.events.find((name) => /^(?:preToolUse|BeforeTool)$/i.test(name)) ?? caller.defaultEvent;
}
