import type { Derivation } from "../drv/derivation.js";
import type { Standing } from "../types.js";
import { type CheckKind, jobOf } from "./check.js";
import { CONFIG_CHECK, type Judged, PROMISES } from "./proof.js";

/** Undefined for what is no hook. `makers` are a derivation and its originals. */
export function hookStanding(makers: readonly Derivation[], proofs: readonly Judged[]): Standing | undefined {
  const runs = proofs.filter(({ name, kind }) => runsHook(kind ?? PROMISES.get(name)));
  if (runs.length === 0 && !makers.some(({ marker }) => marker?.role === "hook")) return undefined;
  if (runs.some(({ status }) => status === "input")) return "proven";
  return runs.some(({ status }) => status === "waived") ? "waived" : "unproven";
}

export function runsHook(kind: CheckKind | undefined): boolean {
  return kind === "drain" || kind === "all";
}

/** Undefined for what is no config. One is proven only if every hook that it registers is. */
export function configStanding(
  makers: readonly Derivation[],
  proofs: readonly Judged[],
): Standing | undefined {
  const maker = makers.find(({ marker }) => marker?.role === "config");
  if (maker?.marker?.role !== "config") return undefined;
  const byName = new Map(proofs.map((proof) => [proof.name, proof]));
  // The config's builder fails unless it counts that many hooks.
  const isCut = jobOf(maker).proofCount === maker.marker.digests.size;
  const needed = isCut ? [...maker.marker.digests.keys()] : [CONFIG_CHECK];
  const isSettled = (name: string): boolean => {
    const { status, kind } = byName.get(name) ?? {};
    return status === "waived" || (status === "input" && (kind === "config" || kind === "registered"));
  };
  if (!needed.every(isSettled)) return "unproven";
  return proofs.some(({ status }) => status === "waived") ? "waived" : "proven";
}
