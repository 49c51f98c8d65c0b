/** Only `input` meets a requirement. */
export type ProofStatus = "input" | "evaluation-only" | "waived" | "unverified" | "invalid";

export interface AuditedProof {
  name: string;
  status: ProofStatus;
  /** Its .drv file, where it has one. */
  drvPath?: string;
  /** What it checks, why it does not count, or the reason for a waiver. */
  detail: string;
}

export type Standing = "proven" | "waived" | "unproven";

export interface AuditedDerivation {
  name: string;
  drvPath: string;
  /** Present for a hook. It is `proven` when a run of the probe on it is a build input. */
  hook?: Standing;
  /** Present for a config from proveConfig. It is `proven` when each hook that it registers is. */
  config?: Standing;
  proofs: AuditedProof[];
  /** The required names that it does not have as build inputs. */
  unmet: string[];
}

export interface ClosureMember extends AuditedDerivation {
  /** The .drv file of one derivation that uses it. */
  usedBy: string;
}

export interface AuditedTarget extends AuditedDerivation {
  /** As it was given, with the attribute's name for a member of a set. */
  target: string;
  /** Without an evaluation, passthru.tests cannot be seen. */
  evaluated: boolean;
  /** With `recursive`: how many derivations were read, and those that are hooks or claim proofs. */
  closure?: { size: number; members: ClosureMember[] };
}

export interface AuditReport {
  version: 1;
  /** Whether every requirement is met. */
  ok: boolean;
  required: string[];
  targets: AuditedTarget[];
}
