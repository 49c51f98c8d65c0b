import type { Caller } from "../caller.js";
import { eventsOf } from "../from-catalog.js";
import { readClaudeAnswer } from "./answer.js";
import { claudeCatalog } from "./catalog.js";

export const claude: Caller = {
  name: "claude",
  ...eventsOf(claudeCatalog),
  defaultEvent: "PreToolUse",
  stdin: "socket",
  finalNewline: true,
  shell: "sh",
  variables: ({ project, plugin }) => ({
    CLAUDECODE: "1",
    CLAUDE_PROJECT_DIR: project,
    ...(plugin && { CLAUDE_PLUGIN_ROOT: plugin.root, CLAUDE_PLUGIN_DATA: plugin.data }),
  }),
  readAnswer: readClaudeAnswer,
  warnings: ["blocked-writer"],
  effects: {
    "unread-stdin":
      "Claude Code bears with the broken write, but the hook acts without the rest of its event.",
    "cannot-start": "Claude Code notes a hook error and carries on, so a guard guards nothing.",
    hang: "Claude Code waits for the hook's timeout, 600 seconds by default, and then carries on without its answer.",
    "held-output":
      "Claude Code waits about half a second for the output to close. Codex and Gemini CLI wait for the child.",
    "socket-stdin": "Claude Code's stdin is a socket, so this happens on every event.",
    "late-input":
      "Claude Code writes after it has started the hook, so on a busy machine the hook can miss its event.",
    "size-sensitive": "Claude Code sends prompts and written files whole, so a large one takes this path.",
    "blocked-writer":
      "Claude Code reads while it writes, so it is not held up. A caller that writes first would hang.",
    "bad-output": "Claude Code drops the answer, and any decision in it.",
    "wrong-decision": "Claude Code acts on the decision that the hook gave, not the expected one.",
    "unquoted-path":
      "In a folder whose path holds a space, the shell splits the path and the hook does not run.",
  },
};
