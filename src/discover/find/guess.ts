import { callerNamed } from "../../callers/index.js";
import type { Agent } from "../layouts/dialects.js";
import { field, fieldsOf, isObject, type Node, plainOf } from "../syntax/node.js";
import { syntaxOf } from "../syntax/read.js";
import type { Finder } from "./finder.js";

/** For a file outside any known layout. The guess is always said, since the verdict depends on it. */
export function guessCaller(finder: Finder, file: string): Agent | undefined {
  if (syntaxOf(file) === "toml") return "codex";
  const root = finder.read(file)?.root;
  if (root === undefined) return undefined;
  const caller = callerByShape(root);
  const message = `it is read as a config of ${callerNamed(caller).title}; name another with --caller`;
  finder.report("warning", file, undefined, message);
  return caller;
}

function callerByShape(root: Node): Agent {
  const hooks = field(root, "hooks");
  const knows = (caller: Agent, node: Node | undefined): number =>
    [...fieldsOf(node).keys()].filter((event) => callerNamed(caller).events.includes(event)).length;
  if (hooks === undefined) {
    return [...fieldsOf(root).values()].some((node) => isObject(node) && knows("agy", node) > 0)
      ? "agy"
      : "claude";
  }
  if (/"(?:bash|powershell|exec|timeoutSec)":/.test(JSON.stringify(plainOf(hooks)))) return "copilot";
  const candidates: Agent[] =
    field(root, "version") === undefined ? ["claude", "gemini"] : ["cursor", "copilot"];
  return candidates.reduce((best, caller) => (knows(caller, hooks) > knows(best, hooks) ? caller : best));
}
