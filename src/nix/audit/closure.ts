import type { Derivation } from "./drv/derivation.js";
import { markerAs } from "./drv/marker.js";
import { CONFIG_CHECK, PROMISES } from "./judge-proof.js";
import { listProofs, runsHook } from "./list-proofs.js";
import type { Store } from "./nix/store.js";
import { originalOf } from "./originals.js";
import type { AuditedDerivation, AuditedTarget, ClosureMember } from "./types.js";

/**
 * Finds the hooks and the proven copies that `root` is built from. An unproven hook is always under its
 * own check and copy, so it is listed only where something else uses it.
 */
export async function auditClosure(
  store: Store,
  root: Derivation,
  required: readonly string[],
): Promise<NonNullable<AuditedTarget["closure"]>> {
  const users = new Map([[root, root]]);
  for (const derivation of users.keys()) {
    for (const input of await shippedInputs(store, derivation)) {
      if (!users.has(input)) users.set(input, derivation);
    }
  }
  users.delete(root);

  const members: ClosureMember[] = [];
  for (const [derivation, user] of users) {
    if (!isNotable(derivation)) continue;
    const audited = await listProofs(store, { derivation }, required);
    const unmet = audited.unmet.filter((name) => owes(audited, name));
    members.push({ ...audited, unmet, usedBy: user.path });
  }
  members.sort((one, other) => (one.name === other.name ? 0 : one.name < other.name ? -1 : 1));
  return { size: users.size + 1, members };
}

/** Whether a member of a closure answers a requirement in its target's place. */
export function answersFor({ hook, config }: AuditedDerivation, name: string): boolean {
  return (name === CONFIG_CHECK ? config : hook) !== undefined;
}

/** A config with a hook that is not proven fails any requirement that hooks be run. */
export function owes(member: AuditedDerivation, name: string): boolean {
  const hasGap = member.config !== undefined && member.config !== "proven";
  return answersFor(member, name) || (hasGap && runsHook(PROMISES.get(name)));
}

function isNotable({ marker, attributes }: Derivation): boolean {
  if (marker !== undefined) return marker.role !== "check";
  return [...PROMISES.keys()].some((name) => attributes.has(name));
}

/** The inputs that can end up in what a derivation ships. A proof's cannot. */
async function shippedInputs(store: Store, derivation: Derivation): Promise<Derivation[]> {
  if (markerAs("check", derivation)) return [];
  const copy = markerAs("proven", derivation);
  const makers = new Set(copy ? [] : [derivation]);
  for (const source of copy?.copyOf.values() ?? []) {
    const { maker } = await originalOf(store, derivation, source);
    if (maker !== undefined) makers.add(maker);
  }
  const inputs: Derivation[] = [];
  for (const { inputDrvs } of makers) {
    for (const path of inputDrvs.keys()) inputs.push(await store.derivation(path));
  }
  return inputs;
}
