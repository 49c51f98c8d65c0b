// Written by `npm run generate`. Do not edit.

/** From src/callers/all.ts. */
export const CALLER_NAMES = ["claude","codex","gemini","cursor","copilot","agy","git"] as const;
export type CallerName = (typeof CALLER_NAMES)[number];

/** From src/checks/all.ts. */
export const FINDING_CODES = ["unread-stdin","cannot-start","hang","held-output","socket-stdin","late-input","size-sensitive","blocked-writer","bad-output","wrong-decision","unquoted-path","never-runs","cannot-block","folder-sensitive","misreads-event","crashes","content-sensitive","stop-loop","dead-rule","hidden-error","lost-message","not-portable","state-sensitive"] as const;
export type FindingCode = (typeof FINDING_CODES)[number];
