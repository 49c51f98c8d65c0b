export { audit } from "./audit/audit.js";
export { formatAudit } from "./audit/text.js";
export type {
  AuditedDerivation,
  AuditedProof,
  AuditedTarget,
  AuditOptions,
  AuditReport,
  ClosureMember,
  ProofStatus,
  Standing,
} from "./audit/types.js";
export { examineCaller } from "./caller-audit/examine.js";
export type {
  Behaviour,
  CallerFinding,
  CallerOptions,
  CallerReport,
  CallerRun,
  SpyCall,
  StreamKind,
} from "./caller-audit/types.js";
export type { CallerName } from "./callers/types.js";
export { ProbeError } from "./errors.js";
export type { ProbeOptions, Waiver } from "./probe/options.js";
export { probe } from "./probe/probe.js";
export { type Format, formatReport } from "./report/formats.js";
export type {
  Finding,
  FindingCode,
  HookReport,
  Problem,
  Report,
  Severity,
  TrialRecord,
} from "./report/types.js";
export { type DiscoverOptions, discover } from "./scan/discover.js";
export { type ScanOptions, scan } from "./scan/scan.js";
export type { Discovery, FoundHook } from "./scan/types.js";
export type { Hook } from "./target/target.js";
