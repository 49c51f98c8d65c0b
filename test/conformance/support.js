import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { AGENTS } from "../../conformance/agents/index.mjs";
import { offlineCommand } from "../../conformance/offline.mjs";
import { findingsCells, PAGE } from "../../conformance/table.mjs";
import { folderWith } from "../helpers/files.js";
import { skipUnless } from "../helpers/tools.js";

/** Set by conformance/run, which runs every agent and then rewrites the table. */
const rowsFolder = process.env.HOOKPROOF_CONFORMANCE_ROWS;

export const runsEveryAgent = Boolean(rowsFolder);
export const agentIds = runsEveryAgent ? Object.keys(AGENTS) : ["codex-0.145"];
export const LARGE_PROMPT = "Tidy the notes.\n".repeat(18_750);

/** For `skipIf`. */
export const lacksAgents = () =>
  skipUnless(
    agentIds.every((id) => AGENTS[id].installed),
    "conformance/install has not been run",
  ) ||
  skipUnless(
    spawnSync("bwrap", ["--unshare-net", "--ro-bind", "/", "/", "true"]).status === 0,
    "bwrap cannot make a network namespace",
  );

export function sessionOf(id, setting) {
  const [home, project] = [folderWith(), folderWith()];
  return { project, command: offlineCommand({ id, home, project, ...setting }) };
}

/** One run. `turns` counts the requests that reached the model. */
export async function runAgent(id, { prompt = "Tidy the notes.", timeout = 100_000, ...setting }) {
  const { project, command } = sessionOf(id, setting);
  const result = await execa(command[0], command.slice(1), { input: prompt, timeout, reject: false });
  if (result.failed && !result.timedOut) throw new Error(result.message.slice(-2000));
  return { ...result, project, turns: Number(/^model turns: (\d+)$/m.exec(result.stdout)?.[1]) };
}

/** Leaves a row for the table, or else checks that the table still has it. */
export function expectRow({ title, version, anyVersion }, launch, report) {
  const cells = findingsCells(launch, report);
  const row = `| ${title} | ${version} ${cells}`;
  if (rowsFolder) return writeFileSync(join(rowsFolder, `${title} ${version}`), row);
  const rows = readFileSync(PAGE, "utf8")
    .split("\n")
    .filter((line) => line.startsWith(`| ${title} |`));
  expect(rows).toContainEqual(anyVersion ? expect.stringContaining(cells) : row);
}
