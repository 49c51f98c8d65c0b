import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../../conformance/agents.mjs";
import { runOffline } from "../../conformance/offline.mjs";
import { callerNamed } from "../../src/callers/index.js";
import { folderWith } from "../helpers/files.js";
import { lacksAgents, NEWEST } from "./support.js";

/** `twice` are the events of two tools in one turn. */
const EVENTS = {
  claude: {
    once: ["SessionStart", "InstructionsLoaded", "UserPromptSubmit", "Stop"],
    twice: ["PreToolUse", "PostToolUse", "PostToolUseFailure"],
  },
  codex: { once: ["SessionStart", "UserPromptSubmit", "Stop"], twice: ["PreToolUse", "PostToolUse"] },
  gemini: { once: ["SessionStart", "BeforeAgent", "AfterAgent"], twice: ["BeforeTool", "AfterTool"] },
  copilot: { once: ["sessionStart", "agentStop"], twice: ["preToolUse", "permissionRequest", "postToolUse"] },
};

/** Its first call notes what it finds, and waits `$2` tenths of a second for another to join it. */
const HOOK = `#!/bin/sh
at=$(dirname "$0")/$1
event=$(cat)
if ! mkdir "$at" 2>/dev/null; then [ -e "$at/ended" ] || touch "$at/joined"; exit 0; fi
for _ in $(seq "$2"); do [ -e "$at/joined" ] || sleep 0.1; done
touch "$at/ended"
printf %s "$event" | jq --arg folder "$PWD" '{cwd, $folder, project: env.CLAUDE_PROJECT_DIR}' >"$at/places"
transcript=$(printf %s "$event" | jq -r '.transcript_path // .transcriptPath // "/"')
[ -e "$transcript" ] || touch "$at/unwritten"
`;

/** A run that starts in a linked worktree, or in the `main` one. `waits` is by event. */
async function session(id, start, waits, calls, flags) {
  const folder = folderWith({ hook: HOOK, "main/CLAUDE.md": "Be brief.\n" });
  const commit = "git -c user.name=test -c user.email=test@example.com commit -qm start";
  await execa("sh", ["-ec", `git init -q; git add .; ${commit}; git worktree add -q ../linked`], {
    cwd: join(folder, "main"),
    env: { PATH: process.env.PATH },
    extendEnv: false,
  });
  const hooks = Object.entries(waits).map(([event, wait]) => [event, `sh ${folder}/hook ${event} ${wait}`]);
  const project = join(folder, start);
  await runOffline({ id, folder, project, hooks: Object.fromEntries(hooks), calls: calls(project), flags });
  return {
    project,
    has: (event, mark) => existsSync(join(folder, event, mark)),
    placesAt: (event) => JSON.parse(readFileSync(join(folder, event, "places"), "utf8")),
  };
}

describe.skipIf(lacksAgents())("a real session", () => {
  test.each(NEWEST)(
    "%s calls hooks at once, and before it has a transcript, as its profile says",
    async (id) => {
      const { caller, offline } = AGENTS[id];
      const profile = callerNamed(caller);
      const { once, twice } = EVENTS[caller];
      const overlaps = (event) => profile.overlaps?.(event) ?? false;
      const waits = [
        ...once.map((event) => [event, 0]),
        ...twice.map((event) => [event, overlaps(event) ? 200 : 10]),
      ];
      const calls = (project) =>
        caller === "claude"
          ? ["CLAUDE.md", "absent.md"].map((name) =>
              [1, 2].map((limit) => ({ name: "Read", input: { file_path: join(project, name), limit } })),
            )
          : [["touch one", "touch two"].map(offline.tools.command)];
      const { project, has, placesAt } = await session(id, "linked", Object.fromEntries(waits), calls);
      for (const event of [...once, ...twice]) {
        expect.soft(has(event, "joined"), `${event} overlaps`).toBe(overlaps(event));
        expect
          .soft(has(event, "unwritten"), `${event} lacks its transcript`)
          .toBe(profile.mayLackTranscript?.(event) ?? false);
        // A linked worktree in which it starts is the project.
        expect
          .soft(placesAt(event), event)
          .toEqual({ cwd: project, folder: project, project: caller === "codex" ? null : project });
      }
    },
  );

  test.each([
    [
      "its tool leaves the variable at the project",
      [{ name: "EnterWorktree", input: { name: "tidy-notes" } }],
      ["--allowedTools", "EnterWorktree"],
    ],
    ["its flag moves the variable too", [], ["--worktree", "tidy-notes"]],
  ])("claude goes to a worktree of its own: %s", async (_, calls, flags) => {
    const { project, placesAt } = await session("claude", "main", { Stop: 0 }, () => calls, flags);
    const folder = join(project, callerNamed("claude").worktreeFolder);
    expect(placesAt("Stop")).toEqual({ cwd: folder, folder, project: calls.length > 0 ? project : folder });
  });
});
