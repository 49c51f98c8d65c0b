// biome-ignore-all assist/source/organizeImports: this is the order in which users see them
// One line for each finding. After a change, run `npm run generate`.
export { unreadStdin as "unread-stdin" } from "./unread-stdin.js";
export { cannotStart as "cannot-start" } from "./cannot-start.js";
export { hang } from "./hang.js";
export { heldOutput as "held-output" } from "./held-output.js";
export { socketStdin as "socket-stdin" } from "./socket-stdin.js";
export { lateInput as "late-input" } from "./late-input.js";
export { sizeSensitive as "size-sensitive" } from "./size-sensitive.js";
export { blockedWriter as "blocked-writer" } from "./blocked-writer.js";
export { badOutput as "bad-output" } from "./bad-output.js";
export { wrongDecision as "wrong-decision" } from "./wrong-decision.js";
export { unquotedPath as "unquoted-path" } from "./unquoted-path.js";
export { neverRuns as "never-runs" } from "./never-runs.js";
export { cannotBlock as "cannot-block" } from "./cannot-block.js";
export { folderSensitive as "folder-sensitive" } from "./folder-sensitive.js";
export { misreadsEvent as "misreads-event" } from "./misreads-event.js";
export { crashes } from "./crashes.js";
export { contentSensitive as "content-sensitive" } from "./content-sensitive.js";
export { stopLoop as "stop-loop" } from "./stop-loop.js";
export { deadRule as "dead-rule" } from "./dead-rule.js";
export { hiddenError as "hidden-error" } from "./hidden-error.js";
export { lostMessage as "lost-message" } from "./lost-message.js";
export { notPortable as "not-portable" } from "./not-portable.js";
export { stateSensitive as "state-sensitive" } from "./state-sensitive.js";
