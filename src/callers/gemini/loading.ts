// As measured on 0.72.0, and read in its source.
import { type JsonObject, valueAt } from "../../support/json.js";
import { type EntryRules, flawsIn, lacking, type Misfit, misfitsIn } from "../flaws.js";
import { A_TEXT, anyOf, type Liberty, type Loading, libertyDrops } from "../loading.js";

export const GEMINI_REFUSES: readonly Liberty[] = ["a trailing comma", "a byte order mark"];

/** On these it trims each group's matcher, which throws for anything but text. */
const MATCHED_EVENTS = ["BeforeTool", "AfterTool", "SessionStart", "SessionEnd", "PreCompress"];

const ENTRIES: EntryRules = {
  group: () => [],
  handler: (handler) => [
    ...lacking(handler, "type"),
    ...misfitsIn(handler, { type: anyOf("command", "plugin", "runtime") }),
  ],
};

function oddMatcher(group: JsonObject): Misfit[] {
  const hasHooks = Array.isArray(group.hooks) && group.hooks.length > 0;
  return hasHooks && group.matcher ? misfitsIn(group, { matcher: A_TEXT }) : [];
}

function noTime({ timeout }: JsonObject): Misfit[] {
  return typeof timeout === "number" && timeout <= 0
    ? [{ at: ["timeout"], cause: `"timeout" is ${timeout}` }]
    : [];
}

export const geminiLoading: Loading = {
  dropsIn: (file) => [
    // An extension's hooks are read as strict JSON.
    ...(file.isPlugin
      ? libertyDrops(file, ["a comment", ...GEMINI_REFUSES])
      : libertyDrops(file, GEMINI_REFUSES, "does not start")),
    ...flawsIn(file, ENTRIES),
    ...flawsIn(file, { group: oddMatcher, handler: () => [] })
      .filter(
        ({ event, at }) => MATCHED_EVENTS.includes(event) && Array.isArray(at) && at.at(-1) === "matcher",
      )
      .map((flaw) => ({ ...flaw, lost: ["hooks", flaw.event], effect: `runs no ${flaw.event} hook` })),
    ...flawsIn(file, { group: () => [], handler: noTime })
      .filter(({ at }) => Array.isArray(at) && at.at(-1) === "timeout")
      .map((flaw) => ({ ...flaw, effect: "kills it as it starts" })),
  ],

  switchOf(layers, name) {
    const setting = (config: JsonObject, key: string): unknown => valueAt(config, ["hooksConfig", key]);
    const last = layers.findLast(({ config }) => setting(config, "enabled") !== undefined);
    if (last && setting(last.config, "enabled") === false)
      return { layer: last, key: "hooksConfig.enabled", state: "is false" };
    const layer = layers.find(({ config }) => [setting(config, "disabled")].flat().includes(name));
    return layer && { layer, key: "hooksConfig.disabled", state: "lists it" };
  },
};
