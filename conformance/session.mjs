// One run of a real agent against the mock model, with the prompt on stdin. offline.mjs starts it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { AGENTS } from "./agents/index.mjs";
import { writeFiles } from "./files.mjs";
import { startMockModel } from "./mock-model.mjs";

if (
  Object.values(networkInterfaces())
    .flat()
    .some(({ internal }) => !internal)
) {
  throw new Error("An agent is run only where there is no network: start this through offline.mjs.");
}

const [planFile, hooks] = process.argv.slice(2);
const plan = JSON.parse(readFileSync(planFile, "utf8"));
const { project, cache, calls, requestLog } = plan;
const agent = AGENTS[plan.id];
const model = await startMockModel(agent, calls, (request) =>
  appendFileSync(requestLog, `${JSON.stringify(request)}\n`),
);
// `probe caller` starts one command line several times, and each run needs a fresh home.
const home = mkdtempSync(join(process.env.HOME, "run-"));
const place = { home, project, cache, url: model.url };
const given = { ...(hooks && agent.hooksFile(grouped(JSON.parse(hooks)))), ...plan.homeFiles };
writeFiles(home, agent.homeFiles?.(place, given) ?? given);

const [program, ...args] = [...agent.program(), ...agent.args(place), ...(plan.flags ?? agent.permissions)];
const env = { PATH: process.env.PATH, HOME: home, ...agent.env(place), ...plan.env };
const cwd = join(project, plan.startIn);
const [status] = await once(spawn(program, args, { cwd, env, stdio: "inherit" }), "exit");
console.log(`model turns: ${model.turns()}`);
process.exit(status ?? 1);

function grouped(commands) {
  return Object.fromEntries(
    Object.entries(commands).map(([event, command]) => [event, [{ hooks: [{ type: "command", command }] }]]),
  );
}
