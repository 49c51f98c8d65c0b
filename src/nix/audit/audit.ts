import type { AuditOptions } from "../../model/options.js";
import { check } from "../../model/validate.js";
import { ProbeError } from "../../support/errors.js";
import { answersFor, auditClosure, owes } from "./closure.js";
import { PROMISES } from "./judge-proof.js";
import { listProofs } from "./list-proofs.js";
import { nixFor } from "./nix/run.js";
import { Store } from "./nix/store.js";
import { resolveTarget, type Subject } from "./targets.js";
import type { AuditedTarget, AuditReport } from "./types.js";

/**
 * Shows which proofs are build inputs, and builds nothing. A target is a flake installable, a .drv file,
 * a store path or a link to one; with `file` or `expr`, an attribute path.
 */
export async function audit(targets: readonly string[], options: AuditOptions = {}): Promise<AuditReport> {
  check("words", targets, "the targets");
  check("audit", options);
  const required = [...new Set(options.require)];
  const hasSource = options.file !== undefined || options.expr !== undefined;
  if (options.file !== undefined && options.expr !== undefined)
    throw new ProbeError("give --file or --expr, not both");
  if (!hasSource && (targets.length === 0 || targets.includes("")))
    throw new ProbeError("name an installable or a .drv file; see probe audit --help");
  if (required.includes("")) throw new ProbeError("--require takes the name of a proof");

  const nix = nixFor(options);
  const store = new Store(nix);
  const context = { nix, store, options, names: [...new Set([...PROMISES.keys(), ...required])] };
  const audited: AuditedTarget[] = [];
  for (const word of targets.length === 0 ? [""] : targets) {
    for (const target of await resolveTarget(word, context)) {
      audited.push(await auditTarget(store, target, required, options.recursive));
    }
  }
  const everything = audited.flatMap((target) => [target, ...(target.closure?.members ?? [])]);
  return { version: 1, ok: everything.every(({ unmet }) => unmet.length === 0), required, targets: audited };
}

async function auditTarget(
  store: Store,
  target: Subject,
  required: readonly string[],
  recursive: boolean | undefined,
): Promise<AuditedTarget> {
  const own = await listProofs(store, target, required);
  const audited = { target: target.label, ...own, evaluated: target.description !== undefined };
  if (!recursive) return audited;
  const closure = await auditClosure(store, target.derivation, required);
  // A home is no hook, so its hooks answer for it. With none, a requirement must not pass for want of cases.
  const unmet = own.unmet.filter(
    (name) =>
      owes(own, name) ||
      own.proofs.some((proof) => proof.name === name) ||
      !closure.members.some((member) => answersFor(member, name)),
  );
  return { ...audited, unmet, closure };
}
