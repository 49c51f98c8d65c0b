// What came of each combination under the real agent, and what `probe run` says will come of it.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../../conformance/agents.mjs";
import { attempt } from "../../conformance/attempt.mjs";
import { run } from "../../src/index.js";

const promptOf = ({ name }) => `Tidy the notes of ${name}.`;

/** Leaves the project in `folder`/project. */
export async function observed(id, folder, { files, combinations }) {
  const asked = combinations.find(({ isPrompt }) => isPrompt);
  const hooks = combinations.flatMap((combination) => combination.hooks);
  const run = await attempt(id, {
    folder,
    files: { project: files },
    // Otherwise Gemini CLI loads, and then starts itself again with this.
    env: id === "gemini" ? { GEMINI_CLI_NO_RELAUNCH: "true" } : {},
    prompt: asked && promptOf(asked),
    // The last gives hooks in the background the time to start.
    actions: [
      ...combinations.map(({ command, name }) => ({ shell: command, leaves: name })),
      { shell: hooks.some(({ keys }) => keys?.async) ? "sleep 1" : "true" },
    ],
  });
  const isAsked = asked !== undefined || run.turns >= combinations.length;
  if (run.timedOut || !isAsked)
    throw new Error(`${id} ended after ${run.turns} turns: ${run.stderr.slice(-2000)}`);
  const exists = (name) => existsSync(join(run.project, name));
  return combinations.map(({ name, hooks }, index) => ({
    hooksRan: hooks.map(({ script }) => exists(`${script}.ran`)),
    tool: toolWord(run.wentAhead[index], exists(`${name}.rewritten`)),
  }));
}

/** With nobody there to ask, an agent takes `ask` for a refusal. */
export async function predicted(id, folder, combination) {
  const { caller } = AGENTS[id];
  const { name, command, hooks, isPrompt } = combination;
  const send = async (action) => {
    const report = await run(join(folder, "project"), { ...action, caller, only: name });
    const [outcome] = report.callers;
    if (outcome?.decision === undefined || outcome.unproven)
      throw new Error(`no prediction: ${JSON.stringify(report)}`);
    return outcome;
  };
  const {
    decision,
    input,
    hooks: runs,
  } = await (isPrompt ? send({ prompt: promptOf(combination) }) : send({ command }));
  const goesAhead = decision === "allow";
  return {
    hooksRan: hooks.map(({ script }) => runs.some((one) => one.command === script && one.fired)),
    tool: toolWord(goesAhead && input === undefined, goesAhead && input !== undefined),
  };
}

function toolWord(ran, ranRewritten) {
  if (ranRewritten) return "rewritten";
  return ran ? "ran" : "refused";
}
