import type { Agent } from "../../callers/agents.js";
import type { Offline } from "../../callers/offline.js";
import type { Action } from "../../model/action.js";
import { realPath } from "../../support/paths.js";
import type { Files } from "../laid-project.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import type { Setup } from "../setup.js";

/** One agent with one set of configs. */
export interface Arena {
  agent: Agent & { offline: Offline };
  program: string;
  /** Stands for all of its hooks. */
  setup: Setup;
  /** Absent in a Nix build, which is one itself. */
  sandbox: Sandbox | undefined;
  /** For all of its runs. */
  cache: string;
  /** The configs that are not in place already, by their paths from the home and from the project. */
  homeFiles: Files;
  projectFiles: Files;
  plugins: readonly string[];
}

export interface AgentStep {
  action: Action;
  /** The commands of the hooks that are registered for its events. */
  hooks: readonly string[];
  /** What a hook is expected to make of its command. */
  rewritten?: string;
  /** No stand-in can witness its command, so a line is added to it. */
  addsLine?: boolean;
  /** The file to write is there and must stay, as the hooks depend on it. */
  keepsFile?: boolean;
}

/** What a sandbox must show for an agent's program to start: npm's whole tree, or else the file and its links. */
export function filesOfAgent(program: string): string[] {
  const real = realPath(program);
  const packages = /^.*?\/node_modules(?=\/)/.exec(real)?.[0];
  return [program, process.execPath, ...(packages === undefined ? [] : [packages])];
}
