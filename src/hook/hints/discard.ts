import type { Environment } from "../../model/values.js";
import type { Target } from "../target.js";
import { readSources } from "./sources.js";

const OPENING = /^\s*(?:set\s+[-+][\w\s-]*)?$/;
const ONE_SCRIPT = /^(?:(?:ba|z|da)?sh )?[\w"${}/.~@+-]*$/;
const DISCARD = /^\s*(?:\[ -t 0 \] \|\| )?cat ?> ?\/dev\/null\s*(?:;|$)/;

/** The hook's first act is to throw its event away, so nothing in an event can change what it does. */
export function discardsEvent(target: Target, variables: Environment): boolean {
  const [command = [], script = []] = readSources(target, variables).map(({ lines }) => lines);
  const lines = ONE_SCRIPT.test(command.join("\n")) ? script : command;
  return DISCARD.test(lines.find((line) => !OPENING.test(line)) ?? "");
}
