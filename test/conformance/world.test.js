import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../../conformance/agents.mjs";
import { attempt } from "../../conformance/attempt.mjs";
import { callerNamed } from "../../src/callers/index.js";
import { WORDS } from "../../src/events/catalog.js";
import { place } from "../callers/support.js";
import { folderWith } from "../helpers/files.js";
import { agentIds, lacksAgents } from "./support.js";

const { content: before, edited: after } = WORDS;
const TURN = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];

/** `events` end with the stop. `leftOut` are the variables that trials lack, as docs/callers.md says. */
const WORLDS = {
  claude: {
    events: TURN,
    edit: (file_path) => [
      { tool: "Read", input: { file_path } },
      { tool: "Edit", input: { file_path, old_string: before, new_string: after } },
    ],
    leftOut: [
      "CLAUDE_CODE_MESSAGING_SOCKET",
      "CLAUDE_CODE_MESSAGING_TOKEN",
      "CLAUDE_CODE_CHILD_NOTES_DIR",
      "CLAUDE_CODE_PERSONS_COREDUMP_FILTER",
      "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
    ],
  },
  codex: {
    events: TURN,
    edit: (path) => [
      {
        tool: "apply_patch",
        input: `*** Begin Patch\n*** Update File: ${path}\n@@\n-${before}+${after}*** End Patch`,
      },
    ],
    leftOut: ["CODEX_MANAGED_BY_NPM", "CODEX_MANAGED_PACKAGE_ROOT"],
  },
  gemini: {
    events: ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"],
    edit: (file_path) => [
      { tool: "replace", input: { file_path, instruction: "Tidy", old_string: before, new_string: after } },
    ],
    leftOut: [],
  },
  copilot: {
    events: ["sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "agentStop"],
    edit: (path) => [{ tool: "edit", input: { path, old_str: before, new_str: after } }],
    leftOut: ["COPILOT_CLI_RESOLVED_DIST_DIR"],
  },
};
const OF_THE_SHELL = ["HOME", "PATH", "PWD", "OLDPWD", "SHLVL", "_"];
/** A reader picks records by these, so their values count too. */
const TAGS = ["type", "role", "name", "toolName", "kind", "status", "stop_reason"];
/** The mock model reports no usage to Gemini CLI and Copilot CLI. */
const UNREPORTED = ["tokens", "inputTokens", "outputTokens"];

describe.skipIf(lacksAgents()).each(agentIds)("%s", (id) => {
  const agent = AGENTS[id];
  const profile = callerNamed(agent.caller);
  const { events, edit, leftOut } = WORLDS[agent.caller];

  test("gives a hook the variables and the transcript that its profile does", async () => {
    const folder = folderWith();
    const read = (path) => readFileSync(join(folder, path), "utf8");
    const hooks = events.map((name) => [
      name,
      [{ hooks: [{ type: "command", command: `cd '${folder}'; env >${name}.env; cat >${name}.json` }] }],
    ]);
    await attempt(id, {
      folder,
      files: { project: { "notes.txt": before }, home: agent.hooksFile(Object.fromEntries(hooks)) },
      actions: edit(join(folder, "project/notes.txt")),
    });
    expect(read("project/notes.txt")).toBe(after);

    const others = [...OF_THE_SHELL, ...Object.keys(agent.offline.env({})), ...leftOut];
    for (const name of events) {
      const set = read(`${name}.env`)
        .match(/^\w+(?==)/gm)
        .filter((variable) => !others.includes(variable));
      expect.soft(Object.keys(profile.variables(place, name)).sort(), name).toEqual(set.sort());
    }

    // Read after the run, since an agent may write its last records while the hook runs.
    const stop = JSON.parse(read(`${events.at(-1)}.json`));
    let rest = recordsOf(readFileSync(stop.transcript_path ?? stop.transcriptPath, "utf8"));
    for (const record of recordsOf(profile.transcript(place))) {
      const index = rest.findIndex((real) => fits(record, real));
      expect(index, `no further real record is like ${JSON.stringify(record)}`).not.toBe(-1);
      rest = rest.slice(index + 1);
    }
  });
});

const recordsOf = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Whether `real` has each of our keys, with the same type. It may have more. */
function fits(ours, real, key) {
  if (TAGS.includes(key)) return ours === real;
  if (UNREPORTED.includes(key) && (real ?? null) === null) return true;
  // Our first record has no parent, where the real one may follow some bookkeeping.
  if (ours === null) return real !== undefined;
  if (typeof ours !== "object") return typeof ours === typeof real;
  return (
    typeof real === "object" &&
    real !== null &&
    Array.isArray(ours) === Array.isArray(real) &&
    Object.entries(ours).every(([name, value]) => fits(value, real[name], name))
  );
}
