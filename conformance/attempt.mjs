import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { AGENTS } from "./agents.mjs";
import { writeFiles } from "./files.mjs";
import { runOffline } from "./offline.mjs";

/**
 * Runs the agent `id` once in the empty `folder`, while the mock model attempts `actions` in turn.
 *
 * - `files.project` and `files.home` map paths to raw text. The project is a git repository.
 * - An action is `{ shell }`, `{ read }`, `{ write, content }` or `{ tool, input }`. To see whether a
 *   command ran, a `touch` is added to it, unless `leaves` names a file in the project that it makes.
 * - `startIn` is a subfolder to start in, `flags` replace those that permit every tool, and `env` is added.
 *
 * `wentAhead` has an entry for each action, `prompted` says whether the prompt reached the model, and
 * `requests` is all that the model got.
 */
export async function attempt(id, options) {
  const { folder, files = {}, actions = [], ...rest } = options;
  const project = join(folder, "project");
  await execa("git", ["init", "--quiet", "--template=", project], {
    extendEnv: false,
    env: { PATH: process.env.PATH },
  });
  mkdirSync(join(project, rest.startIn ?? "."), { recursive: true });
  writeFiles(project, files.project);

  const steps = actions.map((action, index) => stepOf(AGENTS[id].offline.tools, project, action, index));
  const calls = steps.map(({ call }) => call);
  const run = await runOffline({ ...rest, id, folder, project, homeFiles: files.home, calls });
  const log = JSON.stringify(run.requests);
  return { ...run, wentAhead: steps.map((step) => step.wentAhead(log)), prompted: run.turns > 0, project };
}

/** The tool call for an action, and how to tell afterwards whether it took place. */
function stepOf(tools, project, action, index) {
  const { shell, read, write, content = "notes\n", tool, input, leaves } = action;
  const made = (path) => () => existsSync(resolve(project, path));
  if (tool !== undefined)
    return { call: { name: tool, input }, wentAhead: leaves ? made(leaves) : () => undefined };
  if (read !== undefined) {
    const path = resolve(project, read);
    const witness = `witness-${index}-was-read`;
    writeFiles(project, { [read]: `${textOf(path)}${witness}\n` });
    // Codex has no tool for reading.
    const call = tools.read?.(path) ?? tools.command(`cat '${path}'`);
    return { call, wentAhead: (log) => log.includes(witness) };
  }
  if (write !== undefined) {
    const path = resolve(project, write);
    return { call: tools.write(path, content), wentAhead: () => textOf(path).trim() === content.trim() };
  }
  if (leaves !== undefined) return { call: tools.command(shell), wentAhead: made(leaves) };
  const witness = join(project, `ran-${index}`);
  return { call: tools.command(`${shell}\ntouch '${witness}'`), wentAhead: made(witness) };
}

const textOf = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");
