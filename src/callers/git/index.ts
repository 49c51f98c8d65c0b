import { dirname, join } from "node:path";
import type { EventRequest, SampleEvent } from "../../events/catalog.js";
import { kindOf } from "../../model/action.js";
import { entryOf } from "../../support/json.js";
import { ALLOW, refusal } from "../answers.js";
import type { Caller } from "../caller.js";
import { ASSUMED } from "../define-agent.js";
import { GIT_HOOKS, gitVariables, MESSAGE_HOOKS, pushOfKind, takesStdin } from "./hooks.js";

const canRefuse = (event: string): boolean => !entryOf(GIT_HOOKS, event)?.advisory;

const FIRES = { commitMessage: MESSAGE_HOOKS, staged: ["pre-commit"], push: ["pre-push"] };

export const git: Caller = {
  ...ASSUMED,
  name: "git",
  title: "git",
  stdin: "pipe",
  // Each line ends in a newline, which is part of the list.
  finalNewline: false,
  events: Object.keys(GIT_HOOKS),
  defaultEvent: "pre-push",
  sample,
  checkEvent: async () => "git sends lines of text, not JSON",
  variables: gitVariables,
  worksOnStage: (event) => entryOf(GIT_HOOKS, event) !== undefined && !takesStdin(event),
  projectFiles: {
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/config": "[core]\n\trepositoryformatversion = 0\n\tbare = false\n",
    ".git/COMMIT_EDITMSG": "docs: tidy the notes\n",
    ".git/objects/": "",
    ".git/refs/heads/": "",
  },
  // A hook that has not ended has refused nothing. The user sees both of its streams.
  readAnswer: async (event, { exitStatus, stdout, stderr }) =>
    exitStatus && canRefuse(event) ? refusal(`${stdout}${stderr}`) : ALLOW,
  limitOf: () => null,
  spellingsOf: (event) => (canRefuse(event) ? { deny: "exit 1" } : {}),
  roleOf: (event) => entryOf(GIT_HOOKS, event) && (canRefuse(event) ? "tool" : "result"),
  eventsFor: (action) =>
    entryOf(FIRES, kindOf(action)) ?? Object.keys(GIT_HOOKS).filter((name) => name === action.event),
  // git has no matchers.
  matches: () => true,
  warnings: ["unread-stdin", "blocked-writer"],
  isMeasured: true,
  sendsLines: true,
  needsRunBit: true,
};

function sample({ name, given, action, pushKind, place }: EventRequest): SampleEvent {
  const hook = entryOf(GIT_HOOKS, name);
  // The ref that is pushed is there already.
  const moved = (text: string): string => {
    const refs = action?.push?.split(":");
    return refs === undefined
      ? text
      : text
          .replace(/refs\/heads\/\S+/g, (_, at) => String(refs.at(at === 0 ? 0 : -1)))
          .replace(/\b0{40}\b/, (zeros) => place.pushed ?? zeros);
  };
  const args = (hook?.args?.(place) ?? []).map(moved);
  if (action?.commitMessage !== undefined && MESSAGE_HOOKS.includes(name)) {
    // Not in the project's .git, which may be the user's own.
    const file = join(dirname(place.transcript), "COMMIT_EDITMSG");
    const files = { [file]: action.commitMessage.replace(/\n*$/, "\n") };
    return { kind: "none", args: [file, ...args.slice(1)], files };
  }
  const line = hook?.line;
  const text =
    typeof given === "string" ? `${given}\n`.replace(/(?:\r?\n)+/g, "\n").replace(/^\n/, "") : undefined;
  if (line) {
    const lineAt = (index: number, stretch: number): string => moved(line(index, stretch, place.commit));
    return { kind: "lines", line: lineAt, text: pushKind ? pushOfKind(pushKind, lineAt(0, 0)) : text, args };
  }
  const notes = [
    ...(hook ? [] : [`${name} is not a known hook of git, so it gets no arguments and no stdin`]),
    ...(given === undefined ? [] : [`git gives ${name} no stdin, so the payload was not sent`]),
  ];
  return { kind: "none", args, notes };
}
