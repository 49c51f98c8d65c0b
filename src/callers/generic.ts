import type { Caller } from "./types.js";

/** No caller in particular: what the agents have in common. */
export const generic: Caller = {
  name: "generic",
  title: "an agent",
  stdin: "unknown",
  finalNewline: false,
  shell: "sh",
  events: ["PostToolUse"],
  defaultEvent: "PostToolUse",
  sample: ({ name, place }) => ({
    kind: "json",
    value: {
      session_id: place.sessionId,
      transcript_path: place.transcript,
      cwd: place.project,
      hook_event_name: name,
      tool_name: "Bash",
      tool_input: { command: "cat notes.txt" },
      tool_response: { stdout: "First line of the notes", stderr: "", interrupted: false },
    },
    grows: ["tool_response", "stdout"],
  }),
  checkEvent: async () => undefined,
  variables: (place) => ({ CLAUDE_PROJECT_DIR: place.project }),
  readAnswer: async (_, reply) => ({ decision: reply.exitStatus === 2 ? "deny" : "allow" }),
  warnings: ["blocked-writer", "bad-output"],
  effects: {
    "unread-stdin":
      "The caller's write breaks once the event outgrows the pipe. Some callers then mark the hook failed and drop its decision.",
  },
};
