import { readStart } from "../../support/read-start.js";

/** Nix writes this account file for a sandboxed build, and for nothing else. */
export function isInNixSandbox(): boolean {
  return /^root:x:0:0:Nix build user:.*:\/noshell$/m.test(String(readStart("/etc/passwd", 200)));
}
