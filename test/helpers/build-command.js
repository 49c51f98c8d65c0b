import { rmSync } from "node:fs";
import { bundleCommand } from "../../scripts/bundle-command.mjs";

/** Bundles the command for this run alone, so that tests never meet a stale or half-written dist/. */
export async function setup(project) {
  const folder = `${process.cwd()}/.cache/command-${process.pid}`;
  project.provide("command", await bundleCommand(folder));
  return () => rmSync(folder, { recursive: true, force: true });
}
