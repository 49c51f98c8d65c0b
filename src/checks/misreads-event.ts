import { basename } from "node:path";
import { AGENTS } from "../callers/agents.js";
import type { Caller } from "../callers/caller.js";
import type { SampleEvent } from "../events/event.js";
import { type Action, kindOf } from "../model/action.js";
import type { ScenarioEvent } from "../model/scenario.js";
import { answerIn } from "../run/trial.js";
import type { Json } from "../support/json.js";
import { meaningOf } from "./cannot-block.js";
import type { Check } from "./check.js";
import { holdsBack, sampleFor } from "./shared/firing.js";
import { nativeLadderOf } from "./shared/ladder.js";

interface Misread {
  /** The agent in whose shape it does refuse the action. */
  other: Caller;
  /** Where each of the two puts the action, as a phrase. */
  theirs: string;
  ours: string;
}

export const misreadsEvent: Check<Misread> = {
  after: ["cannot-block"],

  async find(proof) {
    const { settings, base } = proof;
    const { action, expect } = base.event;
    if (
      action === undefined ||
      action.event !== undefined ||
      !holdsBack(expect) ||
      proof.found("cannot-block")
    )
      return [];
    const [trial] = await nativeLadderOf(proof);
    if (trial.timedOut || (await answerIn(trial, settings)).decision === expect) return [];
    const ours = placeOf(action, sampleFor(settings, base.event));
    for (const other of AGENTS) {
      for (const event of other.eventsFor(action)) {
        const shapedAs = { caller: other.name, event };
        const theirs = placeOf(action, sampleFor(settings, { action, shapedAs }));
        const meaningWith = async (sent: ScenarioEvent): Promise<string> =>
          meaningOf(await proof.repeat({ ...trial.scenario, event: sent }), event);
        // A hook that cannot read a strange event may refuse all of them.
        if (
          theirs === ours ||
          (await meaningWith({ ...base.event, shapedAs })) !== expect ||
          (await meaningWith({ shapedAs })) === expect
        )
          continue;
        return [{ trial, other, theirs, ours, explains: ["wrong-decision"] }];
      }
    }
    return [];
  },

  message: ({ other, theirs, ours }, { caller, event }) =>
    `The hook reacts to this only as ${other.title} sends it, in ${theirs}. On ${event}, ${caller.title} sends it in ${ours}.`,

  consequence: () => "guard-open",
  effect: (_, { caller }) => `Under ${caller.title} the hook never sees what it is there to refuse.`,
  fix: ({ ours }) => `Look for it in ${ours} too, or register a hook that is written for this caller.`,
};

/** The field that holds an action's text, with the tool that it belongs to. */
function placeOf(action: Action, sample: SampleEvent): string {
  if (sample.kind !== "json") return "its arguments";
  const text = String(action[kindOf(action)]);
  const strings = stringsIn(sample.value);
  const [path = "no field"] =
    strings.find(
      ([, value]) => value.includes(basename(text)) && value.includes(text.replace(/^[~.]\//, "")),
    ) ?? [];
  const tool = strings.find(([key]) => /^(?:tool_?name|toolCall\.name)$/i.test(key));
  return `"${path}"${tool === undefined ? "" : ` with "${tool[0]}": "${tool[1]}"`}`;
}

function stringsIn(value: Json, path = ""): [path: string, text: string][] {
  if (typeof value === "string") return [[path, value]];
  return Object.entries(value ?? {}).flatMap(([key, child]) =>
    stringsIn(child, path === "" ? key : `${path}.${key}`),
  );
}
