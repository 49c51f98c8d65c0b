import type { Caller } from "./caller.js";

/** For an agent that is known from its documentation alone: what holds whatever it does. */
export function documentedEffects(title: string): Caller["effects"] {
  return {
    "unread-stdin": `The hook acts without the rest of its event. What ${title} makes of the broken write has not been measured.`,
    hang: `${title} waits for the hook's timeout.`,
    "held-output": `${title} may keep waiting for the output to close after the hook has exited.`,
    "socket-stdin": `${title}'s kind of stdin has not been measured. If it is a socket, this happens on every event.`,
    "late-input": `If ${title} is slow to write, the hook misses its event.`,
    "size-sensitive": `A large event from ${title} takes this path.`,
    "blocked-writer": `If ${title} writes the whole event before it reads, it hangs. That has not been measured.`,
    "wrong-decision": `${title} acts on the decision that the hook gave, not the expected one.`,
    "unquoted-path":
      "In a folder whose path holds a space, the shell splits the path and the hook does not run.",
  };
}
