import type { CallerName } from "../model/names.generated.js";
import type { Caller } from "./caller.js";
import type { Configs } from "./configs.js";
import { CALLERS } from "./index.js";

/** A caller whose hooks are registered in config files. */
export type Agent = Caller & { name: CallerName; configs: Configs };

export const AGENTS = CALLERS.filter((caller): caller is Agent => caller.configs !== undefined);

export const agentNamed = (name?: CallerName): Agent | undefined =>
  AGENTS.find((agent) => agent.name === name);

/** The keys that say what a handler runs, for any agent. */
export const COMMAND_KEYS = [
  ...new Set(
    AGENTS.flatMap(({ configs: { dialect } }) => dialect.commandKeys.concat(dialect.programKey ?? [])),
  ),
].sort();
