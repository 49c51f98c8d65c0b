import { readFileSync, rmSync } from "node:fs";
import { execa } from "execa";

/** Bundles the command for this run alone, so that tests never meet a stale or half-written dist/. */
export async function setup(project) {
  const folder = `${process.cwd()}/.cache/command-${process.pid}`;
  const flags = JSON.parse(readFileSync("scripts/esbuild-flags.json", "utf8"));
  await execa("esbuild", ["src/cli/main.ts", ...flags, `--outdir=${folder}`], { preferLocal: true });
  project.provide("command", `${folder}/main.js`);
  return () => rmSync(folder, { recursive: true, force: true });
}
