import type { Derivation } from "../drv/derivation.js";
import type { Description } from "../nix/describe.js";
import type { Store } from "../nix/store.js";
import type { Subject } from "../targets.js";
import type { AuditedDerivation } from "../types.js";
import { type Faulty, readCopy } from "./genuine.js";
import { below, type Origin, originOf } from "./origin.js";
import { CONFIG_CHECK, type Judged, judgeAttribute, judgeInput, PROMISES, type Shipment } from "./proof.js";
import { configStanding, hookStanding } from "./standing.js";

/** Lists one derivation's proofs. Those of the required names are looked for even where it claims none. */
export async function inspect(
  store: Store,
  subject: Subject,
  required: readonly string[],
): Promise<AuditedDerivation> {
  const { derivation, description } = subject;
  const origins = await originsOf(store, subject);
  const shipment = { origins, tests: new Set(description?.tests.flatMap(({ drvPath }) => drvPath ?? [])) };
  const known = "fault" in origins ? [] : origins;

  // A copy cannot be built without the copies under it, so their proofs are its own too.
  const holders = new Set([derivation, ...known.flatMap(({ copies }) => copies)]);
  const proofs = new Map<string, Judged>();
  for (const holder of holders) {
    const claimed = holder.marker?.role === "proven" ? holder.marker.proofs : [];
    const named = [...PROMISES.keys(), ...required].filter((name) => holder.attributes.has(name));
    for (const name of [...claimed, ...named]) {
      if (!proofs.has(name)) proofs.set(name, await judgeAttribute(store, holder, name, shipment));
    }
  }
  for (const { marker } of holders) {
    for (const [name, detail] of marker?.role === "proven" ? marker.waived : []) {
      if (!proofs.has(name)) proofs.set(name, { name, status: "waived", detail });
    }
  }
  const declared = description && (await declaredProofs(store, derivation, description, proofs, shipment));
  const all = [...proofs.values(), ...(declared ?? [])];

  const makers = [derivation, ...known.flatMap(({ maker }) => maker ?? [])];
  const config = configStanding(makers, all);
  const isMet = (name: string): boolean =>
    // A config is cut into one check for each hook where it can be, and those stand for the check of the whole.
    name === CONFIG_CHECK && config !== undefined
      ? config === "proven"
      : all.some((proof) => proof.name === name && proof.status === "input");
  return {
    name: derivation.name,
    drvPath: derivation.path,
    hook: hookStanding(makers, all),
    config,
    proofs: all.map(({ kind, ...proof }) => proof),
    unmet: required.filter((name) => !isMet(name)),
  };
}

async function originsOf(store: Store, { derivation, file }: Subject): Promise<Origin[] | Faulty> {
  const copy = await readCopy(store, derivation);
  if ("fault" in copy) return copy;
  const paths = file ? [below(copy.sources.get(file.output) ?? "", file.path)] : [...copy.sources.values()];
  return Promise.all(paths.map((path) => originOf(store, derivation, path)));
}

/** What evaluation shows and the .drv file does not. */
async function declaredProofs(
  store: Store,
  derivation: Derivation,
  { tests, attributes }: Description,
  bound: ReadonlyMap<string, Judged>,
  shipment: Shipment,
): Promise<Judged[]> {
  const boundPaths = new Set([...bound.values()].map(({ drvPath }) => drvPath));
  const isBound = ({ name, drvPath }: (typeof tests)[number]): boolean =>
    drvPath === null ? bound.has(name) : boundPaths.has(drvPath) || bound.get(name)?.status === "waived";
  const loose = attributes.filter(
    ({ name }) => !bound.has(name) && !tests.some((test) => test.name === name),
  );

  const proofs: Judged[] = [];
  for (const test of [...tests.filter((each) => !isBound(each)), ...loose]) {
    const { name, drvPath } = test;
    if (drvPath !== null && derivation.inputDrvs.has(drvPath)) {
      const judged = await judgeInput(store, await store.derivation(drvPath), name, shipment);
      proofs.push(judged);
      continue;
    }
    const place = tests.includes(test) ? "in passthru.tests" : "an attribute outside the derivation";
    const detail = `${place}; the build does not run it`;
    proofs.push({ name, status: "evaluation-only", drvPath: drvPath ?? undefined, detail });
  }
  return proofs;
}
