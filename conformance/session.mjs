// One run of a real agent against the mock model, with the prompt on stdin. offline.mjs starts it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { AGENTS } from "./agents/index.mjs";
import { startMockModel } from "./mock-model.mjs";

if (
  Object.values(networkInterfaces())
    .flat()
    .some(({ internal }) => !internal)
) {
  throw new Error("An agent is run only where there is no network: start this through offline.mjs.");
}

const { id, project, hooks, commands = [] } = JSON.parse(process.argv[2]);
const agent = AGENTS[id];
const model = await startMockModel(agent, commands);
const registered = Object.entries(hooks).map(([event, command]) => [
  event,
  [{ hooks: [{ type: "command", command }] }],
]);
const setting = {
  home: mkdtempSync(join(process.env.HOME, "run-")),
  project,
  url: model.url,
  hooks: Object.fromEntries(registered),
};
for (const [path, text] of Object.entries(agent.files(setting))) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const [program, ...args] = [...agent.program(), ...agent.args];
const env = { PATH: process.env.PATH, HOME: setting.home, ...agent.env(setting) };
const [status] = await once(spawn(program, args, { cwd: project, env, stdio: "inherit" }), "exit");
console.log(`model turns: ${model.turns()}`);
process.exit(status ?? 1);
