import { thisHost } from "../../support/host.js";
import { isInside, realPath } from "../../support/paths.js";

export const STORE = thisHost().env.NIX_STORE || "/nix/store";

/** Without a sandbox a build can see other files too, but they are no inputs, so no proof covers them. */
export function isInStore(path: string): boolean {
  return isInside(realPath(path), realPath(STORE));
}

/** The store path that a file lies in. */
export function storeRootOf(path: string): string | undefined {
  if (!path.startsWith(`${STORE}/`)) return undefined;
  return `${STORE}/${path.slice(STORE.length + 1).split("/")[0]}`;
}
