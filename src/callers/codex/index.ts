import type { Caller } from "../caller.js";
import { eventsOf } from "../from-catalog.js";
import { readCodexAnswer } from "./answer.js";
import { codexCatalog } from "./catalog.js";

export const codex: Caller = {
  name: "codex",
  ...eventsOf(codexCatalog),
  defaultEvent: "PreToolUse",
  stdin: "pipe",
  finalNewline: false,
  shell: "account",
  variables: ({ plugin }) => ({
    ...(plugin && {
      PLUGIN_ROOT: plugin.root,
      PLUGIN_DATA: plugin.data,
      CLAUDE_PLUGIN_ROOT: plugin.root,
      CLAUDE_PLUGIN_DATA: plugin.data,
    }),
  }),
  readAnswer: readCodexAnswer,
  warnings: [],
  effects: {
    "unread-stdin":
      "Codex 0.144.1 to 0.145.0 marks the hook Failed when its write breaks, and drops its decision, so a guard fails open. From 0.146.0 Codex bears with it.",
    "cannot-start": "Codex marks the hook Failed and carries on, so a guard guards nothing.",
    hang: "Codex waits for the hook's timeout, 600 seconds by default, and then carries on without its answer.",
    "held-output": "Codex waits until the child closes the output, although the hook has exited.",
    "socket-stdin": "Codex's stdin is a pipe, so this shows only under other callers.",
    "late-input":
      "Codex writes after it has started the hook, so on a busy machine the hook can miss its event.",
    "size-sensitive": "Codex sends prompts, commands and patches whole, so a large one takes this path.",
    "blocked-writer":
      "Up to 0.154.0 Codex writes the whole event before it reads, outside the timeout, so it hangs for good. From 0.155.0 it does not.",
    "bad-output": "Codex marks the hook Failed and carries on without its answer.",
    "wrong-decision": "Codex acts on the decision that the hook gave, not the expected one.",
    "unquoted-path":
      "In a folder whose path holds a space, the shell splits the path and the hook does not run.",
  },
};
