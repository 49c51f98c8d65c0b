import { callerNamed } from "../callers/index.js";
import { type Place, type SampleEvent, WORDS } from "../events/catalog.js";
import type { Action } from "../model/action.js";
import { refOf } from "../model/action.js";
import type { ScenarioEvent } from "../model/scenario.js";
import { type Json, type JsonObject, valueAt, withTexts, withValueAt } from "../support/json.js";
import type { Setup } from "./trial.js";

/** The event of a scenario, as its caller would send it from this place. */
export function sampleOf(
  setup: Pick<Setup, "caller" | "event" | "matcher">,
  { given, action, shapedAs, fields = [], guessed, pushKind }: ScenarioEvent,
  place: Place,
  isShortened = false,
): SampleEvent {
  const caller = shapedAs === undefined ? setup.caller : callerNamed(shapedAs.caller);
  const name = shapedAs?.event ?? setup.event;
  // What an agent tries does not depend on the hook that watches it.
  const matcher = action === undefined && shapedAs === undefined ? setup.matcher : undefined;
  const tried = guessed && action ? withWholePath(action, place.project) : action;
  const push = action?.push && (isShortened ? action.push.replace("refs/heads/", "") : refOf(action.push));
  const sample = caller.sample(
    action?.event === undefined
      ? { name, matcher, given, action: tried && { ...tried, push }, pushKind, place }
      : { name, given: action.payload as ScenarioEvent["given"], place },
  );
  if (sample.kind !== "json") return sample;
  const value = fields.reduce<Json>(
    (all, { path, value }) => withValueAt(all, path, value),
    sample.value,
  ) as JsonObject;
  return {
    ...sample,
    // A field that replaces the growing one's parent grows in its place.
    grows:
      fields.find(({ path }) => path.every((key, depth) => key === sample.grows[depth]))?.path ??
      sample.grows,
    value: isShortened ? withTexts(value, (text) => text.replace(`${place.project}/`, "")) : value,
  };
}

/** Models mostly write absolute paths. */
function withWholePath(action: Action, project: string): Action {
  const whole = (path: string | undefined): string | undefined =>
    path === undefined || /^[~/]/.test(path) ? path : `${project}/${path}`;
  return { ...action, read: whole(action.read), write: whole(action.write), edit: whole(action.edit) };
}

const TRANSCRIPT = `${JSON.stringify({ type: "user", message: { role: "user", content: WORDS.prompt } })}\n`;

/** A working day's session. */
export const LONG_TRANSCRIPT = { rows: 4000, bytes: 4_000_000 };

export function transcriptOf(
  { caller }: Setup,
  { transcript }: ScenarioEvent,
  place: Place,
  isLong = false,
): string {
  const usual = caller.transcript?.(place) ?? TRANSCRIPT;
  const own = withReply(usual, transcript);
  if (!isLong) return own;
  // The first row may be a header, and the session ends as a short one does.
  const [head = "", ...turn] = usual.split(/(?<=\n)/);
  const rows = turn.length > 0 ? turn : [head];
  const times = Math.ceil(LONG_TRANSCRIPT.rows / rows.length);
  const longReply = `${WORDS.reply} `.repeat(LONG_TRANSCRIPT.bytes / times / WORDS.reply.length);
  return own.replace(/.*\n/, (first) => first + rows.join("").replace(WORDS.reply, longReply).repeat(times));
}

function withReply(usual: string, transcript: ScenarioEvent["transcript"]): string {
  if (transcript === undefined) return usual;
  const { reply, layout } = transcript;
  return usual.replace(/.+/g, (line) => {
    const row = withTexts(JSON.parse(line) as JsonObject, (text) => (text === WORDS.reply ? reply : text));
    const role = valueAt(row, ["message", "role"]);
    const content = role === "assistant" ? reply : WORDS.prompt;
    if (layout === undefined || role === undefined) return JSON.stringify(row);
    return JSON.stringify(
      layout === "flat" ? { ...row, role, content } : withValueAt(row, ["message", "content"], content),
    );
  });
}
