import { rmSync } from "node:fs";
import { bundleCommand, bundleLibrary } from "../../scripts/bundle-command.mjs";

/** For this run alone, so that tests never meet a stale or half-written dist/. */
export const bundles = `${process.cwd()}/.cache/command-${process.pid}`;

export async function setup(project) {
  const [command] = await Promise.all([bundleCommand(bundles), bundleLibrary(bundles)]);
  project.provide("command", command);
  return () => rmSync(bundles, { recursive: true, force: true });
}
