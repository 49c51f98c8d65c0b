import { type Secrets, secretsOf } from "../../secrets/secrets.js";
import type { Script } from "../../source/script.js";
import { ProbeError } from "../../support/errors.js";
import { isInside, realPath, realPathOf } from "../../support/files.js";
import { type Caches, PACKAGE_RUNNERS } from "../caches/caches.js";
import { realVariables, type Setup, type Trial } from "../trial.js";
import type { Enclosure } from "./backend.js";
import { requireBackend } from "./choice.js";
import { type MissingResource, missingResourceOf } from "./missing-resource.js";
import { isVisible, visiblePathsFor } from "./visible-paths.js";

/** One hook's sandbox. */
export interface Sandbox extends Enclosure {
  secrets: Secrets;
  shows(path: string): boolean;
  /** What it took away that a trial tried to use. */
  missingResourceIn(trial: Trial): MissingResource | undefined;
}

export async function sandboxFor(
  setup: Setup,
  sources: readonly Script[],
  getCaches: () => Promise<Caches | undefined>,
  alsoShown: readonly string[] = setup.alsoShown ?? [],
): Promise<Sandbox> {
  const backend = await requireBackend();
  const { target, host } = setup;
  const home = realPath(host.home);
  if (home === "/") throw new ProbeError("cannot isolate the hook: HOME is the root folder");
  const caches = await getCaches();
  const visible = visiblePathsFor(setup, realVariables(setup), sources, [
    ...(caches?.linked ?? []),
    ...alsoShown,
  ]);
  const written = [target.project, target.pluginRoot].flatMap((path) => (path && realPathOf(path)) || []);
  // A cache may lie in an installation that is shown, as bun's does.
  const hiddenCaches = PACKAGE_RUNNERS.flatMap((runner) => realPathOf(runner.cacheOf(host)) ?? []).filter(
    (cache) =>
      visible.folders.some((folder) => folder !== cache && isInside(cache, folder)) &&
      !written.some((folder) => isInside(cache, folder) || isInside(folder, cache)),
  );
  const secrets = secretsOf(host);
  const standIns = new Map([...secrets.standInFiles(), ...visible.covers]);
  return {
    ...(await backend.enclose({ setup, sources, home, visible, written, standIns, caches, hiddenCaches })),
    secrets,
    shows: (path) => isVisible(visible, path),
    missingResourceIn: (trial) => missingResourceOf(trial, visible, sources, host),
  };
}
