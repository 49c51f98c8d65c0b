import { entryOf } from "../../events/catalog.js";
import type { Caller, EventRequest, SampleEvent } from "../caller.js";
import { GIT_HOOKS } from "./hooks.js";

export const git: Caller = {
  name: "git",
  title: "git",
  stdin: "pipe",
  // Each line ends in a newline, which is part of the list.
  finalNewline: false,
  shell: "sh",
  events: Object.keys(GIT_HOOKS),
  defaultEvent: "pre-push",
  sample,
  checkEvent: async () => "git sends lines of text, not JSON",
  variables: () => ({}),
  projectFiles: {
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/config": "[core]\n\trepositoryformatversion = 0\n\tbare = false\n",
    ".git/COMMIT_EDITMSG": "docs: tidy the notes\n",
    ".git/objects/": "",
    ".git/refs/heads/": "",
  },
  readAnswer: async (event, { exitStatus }) => ({
    decision: exitStatus === 0 || entryOf(GIT_HOOKS, event)?.advisory ? "allow" : "deny",
  }),
  warnings: ["unread-stdin", "blocked-writer"],
  patient: true,
  effects: {
    "unread-stdin": "git bears with an unread list, but the hook does not see the refs that it left.",
    "cannot-start":
      "git skips a hook that lacks the run bit. Any other that cannot start stops the command, if it can be stopped.",
    hang: "git has no timeout, so the command waits for good.",
    "held-output":
      "Whatever reads git's output, such as an editor or a pushing client, waits until the child ends.",
    "socket-stdin": "git's stdin is a pipe, so this shows only under other callers.",
    "late-input":
      "git writes after it has started the hook, so on a busy machine the hook can miss its list.",
    "size-sensitive": "A command that touches many refs takes this path.",
    "blocked-writer": "git passes the hook's output on as it comes, so it is not held up.",
    "wrong-decision": "git acts on the exit status that the hook gave, not the expected one.",
    "unquoted-path":
      "In a folder whose path holds a space, the shell splits the path and the hook does not run.",
  },
};

function sample({ name, given, place }: EventRequest): SampleEvent {
  const hook = entryOf(GIT_HOOKS, name);
  const args = hook?.args?.(place) ?? [];
  if (hook?.line !== undefined) return { kind: "lines", line: hook.line, text: wholeLines(given), args };
  const notes = [
    ...(hook ? [] : [`${name} is not a known hook of git, so it gets no arguments and no stdin`]),
    ...(given === undefined ? [] : [`git gives ${name} no stdin, so the payload was not sent`]),
  ];
  return { kind: "none", args, notes };
}

function wholeLines(given: EventRequest["given"]): string | undefined {
  if (typeof given !== "string") return undefined;
  return given
    .split(/\r?\n/)
    .filter((line) => line !== "")
    .map((line) => `${line}\n`)
    .join("");
}
