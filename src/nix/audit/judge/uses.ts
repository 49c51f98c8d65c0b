import type { Derivation } from "../drv/derivation.js";
import { nameOf, within } from "../drv/paths.js";
import type { Store } from "../nix/store.js";
import type { Origin } from "./origin.js";

/**
 * What a test is built from, at any depth: the shipped files, only another build of the same name
 * (as when a package is overridden and its tests are not), or neither.
 */
export async function useOf(
  store: Store,
  test: Derivation,
  shipped: readonly Origin[],
): Promise<"same" | "namesake" | "none"> {
  const makers = new Set(shipped.flatMap(({ maker }) => maker?.path ?? []));
  const names = new Set([...makers].map(nameOf));
  const isShipped = (source: string): boolean =>
    shipped.some(({ path }) => within(source, path) !== undefined);
  let sawNamesake = false;
  const reached = new Set([test.path]);
  for (const path of reached) {
    const { inputDrvs, inputSrcs } = await store.derivation(path);
    if (inputSrcs.some(isShipped)) return "same";
    for (const input of inputDrvs.keys()) {
      if (makers.has(input)) return "same";
      sawNamesake ||= names.has(nameOf(input));
      reached.add(input);
    }
  }
  return sawNamesake ? "namesake" : "none";
}
