// These fail when a pinned agent has a name or a setting that its profile lacks.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { measureSettings, TABLE } from "../../conformance/claude-settings.mjs";
import { namesOf, READERS } from "../../conformance/names.mjs";
import { callerNamed, deadMatcher } from "../../src/callers/index.js";
import { lacksAgents } from "./support.js";

/** Its hooks see this tool as Bash. */
const RENAMED = { codex: ["exec_command"] };

describe.skipIf(lacksAgents())("the profile", () => {
  test.each(Object.keys(READERS))("has each event, tool and matcher value of %s", async (name) => {
    const caller = callerNamed(name);
    const { events, tools, values } = await namesOf(name);
    expect(Math.min(events.length, tools.length)).toBeGreaterThan(10);
    expect.soft(events.filter((event) => !caller.events.includes(event))).toEqual([]);

    const deadOn = (event, words) => words.filter((word) => deadMatcher(caller, word, event));
    expect.soft(deadOn(caller.events[0], tools)).toEqual(RENAMED[name] ?? []);
    for (const [event, fields] of Object.entries(values)) {
      const words = fields[caller.catalog.events[event]?.matches?.key] ?? [];
      expect.soft(deadOn(event, words), event).toEqual([]);
    }
  });

  test("has each setting for which Claude Code drops a file", async () => {
    const measured = await measureSettings();
    expect(readFileSync(TABLE, "utf8"), "run node conformance/claude-settings.mjs").toBe(measured);
  });
});
