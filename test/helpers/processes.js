import { execaSync } from "execa";

/** A zombie has ended, whether or not the machine's init collects it. */
export function isRunning(pid) {
  const state = execaSync("ps", ["-o", "stat=", "-p", String(pid)], { reject: false }).stdout.trim();
  return state !== "" && !state.startsWith("Z");
}
