export type { CallerName } from "./callers/caller.js";
export { type DiscoverOptions, discover } from "./discover/discover.js";
export { examineCaller } from "./examine/examine.js";
export type {
  Behaviour,
  CallerFinding,
  CallerOptions,
  CallerReport,
  CallerRun,
  SpyCall,
  StreamKind,
} from "./examine/types.js";
export type { Hook } from "./hook/target.js";
export type { Discovery, FoundHook } from "./model/discovery.js";
export type {
  Finding,
  FindingCode,
  HookReport,
  Problem,
  Report,
  Severity,
  TrialRecord,
} from "./model/report.js";
export { audit } from "./nix/audit/audit.js";
export { formatAudit } from "./nix/audit/text.js";
export type {
  AuditedDerivation,
  AuditedProof,
  AuditedTarget,
  AuditOptions,
  AuditReport,
  ClosureMember,
  ProofStatus,
  Standing,
} from "./nix/audit/types.js";
export { probe } from "./prove/probe.js";
export { type ScanOptions, scan } from "./prove/scan.js";
export type { ProbeOptions, Waiver } from "./prove/settings.js";
export { type Format, formatReport } from "./report/formats.js";
export { ProbeError } from "./support/errors.js";
