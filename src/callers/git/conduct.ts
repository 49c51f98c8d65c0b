import { entryOf } from "../../events/catalog.js";
import { ALLOW } from "../answers.js";
import type { Conduct } from "../conduct.js";
import { GIT_HOOKS } from "./hooks.js";

export const gitConduct: Conduct = {
  readAnswer: async (event, { exitStatus }) => ({
    decision: exitStatus === 0 || entryOf(GIT_HOOKS, event)?.advisory ? "allow" : "deny",
  }),
  combine: (_, answers) => answers.find(({ decision }) => decision !== "allow") ?? ALLOW,
  limitOf: (_, registered) => registered ?? null,
  spellingsOf: () => ({}),
};
