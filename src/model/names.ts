// After a change here, `npm run generate` brings the registries, the schemas and Nix up to date.

/** Each has a folder of its name in src/callers. */
export const CALLER_NAMES = ["claude", "codex", "gemini", "cursor", "copilot", "agy", "git"] as const;

/** Each has a file of its name in src/checks, and a page in docs/findings. */
export const FINDING_CODES = [
  "unread-stdin",
  "cannot-start",
  "hang",
  "held-output",
  "socket-stdin",
  "late-input",
  "size-sensitive",
  "blocked-writer",
  "bad-output",
  "wrong-decision",
  "unquoted-path",
] as const;

export const FORMATS = ["text", "json", "junit", "github"] as const;

export type CallerName = (typeof CALLER_NAMES)[number];
export type FindingCode = (typeof FINDING_CODES)[number];
export type Format = (typeof FORMATS)[number];
