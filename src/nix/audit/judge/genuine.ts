// A marker can be copied. What a derivation does is read from its builder and its arguments instead.
import { createHash } from "node:crypto";
import type { Derivation } from "../drv/derivation.js";
import { nameOf, ownPlaceholder } from "../drv/paths.js";
import type { Store } from "../nix/store.js";
import { KNOWN_BUILDERS } from "./builders.js";

/** `fault` completes a sentence about the derivation. */
export type Faulty = { fault: string };

export interface Copy {
  /** For each output, the path that it is a copy of. */
  sources: Map<string, string>;
}

// These change what bash or the programs that it starts will do.
const STEERING = /^(?:BASH.*|SHELLOPTS|(?:LD|DYLD)_.*|NODE_OPTIONS|__json)$/s;

export async function readCopy(store: Store, derivation: Derivation): Promise<Copy | Faulty> {
  if (derivation.marker?.role !== "proven") return { fault: "was not made by withProofs" };
  const fault = await builderFault(store, derivation, "copy.sh");
  if (fault !== undefined) return { fault };
  const pairs = derivation.args.slice(1);
  const sources = new Map<string, string>();
  for (const output of derivation.outputs.keys()) {
    const at = pairs.indexOf(ownPlaceholder(output));
    if (at % 2 === 1) sources.set(output, pairs[at - 1] ?? "");
  }
  const isWhole = sources.size === derivation.outputs.size && pairs.length === 2 * sources.size;
  return isWhole ? { sources } : { fault: "does not copy one path to each output" };
}

export async function builderFault(
  store: Store,
  derivation: Derivation,
  script: string,
): Promise<string | undefined> {
  const { builder, args, env, outputs } = derivation;
  if (!builder.endsWith("/bin/bash")) return "has hookproof's marker but another builder";
  if ([...outputs.values()].some(({ hash }) => hash !== ""))
    return "has a fixed output, which Nix can take from anywhere without building it";
  const steering = [...env.keys()].find((name) => STEERING.test(name));
  if (steering !== undefined) return `sets ${steering}, which changes what its builder does`;
  return scriptFault(store, derivation, args[0], script);
}

export async function scriptFault(
  store: Store,
  { inputSrcs }: Derivation,
  path: string | undefined,
  script: string,
): Promise<string | undefined> {
  if (path === undefined || !inputSrcs.includes(path) || nameOf(path) !== script)
    return "has hookproof's marker but another builder";
  const hash = createHash("sha256").update(await store.source(path));
  if (KNOWN_BUILDERS[script]?.includes(hash.digest("hex"))) return undefined;
  return `runs a ${script} that was changed, or is newer than this probe`;
}
