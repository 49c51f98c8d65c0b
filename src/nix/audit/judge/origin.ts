import type { Derivation } from "../drv/derivation.js";
import { nameOf, splitStorePath, within } from "../drv/paths.js";
import type { Store } from "../nix/store.js";
import { readCopy } from "./genuine.js";

/** Where some bytes were first made. */
export interface Origin {
  path: string;
  /** Absent for a source file. */
  maker?: Derivation;
  /** Where `path` is within the maker's output. */
  rest: string;
  /** The proven copies that lead there, the outermost first. */
  copies: Derivation[];
}

/** Follows a path that `user` names back through proven copies, which all hold the same bytes. */
export async function originOf(store: Store, user: Derivation, named: string): Promise<Origin> {
  const copies: Derivation[] = [];
  for (let path = named; ; ) {
    const found = await store.producer(copies.at(-1) ?? user, path);
    if (found === undefined) return { path, rest: "", copies };
    const { derivation, output, rest } = found;
    const copy = await readCopy(store, derivation);
    if ("fault" in copy || copies.includes(derivation)) return { path, maker: derivation, rest, copies };
    copies.push(derivation);
    path = below(copy.sources.get(output) ?? "", rest);
  }
}

export function below(folder: string, rest: string): string {
  return rest === "" ? folder : `${folder}/${rest}`;
}

/** The file that a check runs, where that can be told: a hook's package stands for its program. */
export function fileOf({ path, maker, rest }: Origin): string {
  return maker?.marker?.role === "hook" && rest === "" ? below(path, maker.marker.program) : path;
}

/** Whether a check of `checked` is a check of what `shipped` holds. */
export function covers(checked: Origin, shipped: Origin): boolean {
  if (within(fileOf(shipped), fileOf(checked)) !== undefined) return true;
  // A check that is given a package builds only if that has a single program.
  return /^bin\/[^/]+$/.test(within(fileOf(checked), shipped.path) ?? "");
}

/** A path as its proven copy is known: no store folder, hash or suffix. */
export function shortName(path: string): string {
  const split = splitStorePath(path);
  return split === undefined ? path : nameOf(split.top).replace(/-unproven$/, "") + split.rest;
}
