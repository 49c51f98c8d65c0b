import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/**
 * How the tests and the demo start Nix for the stand-in.
 * HOOKPROOF_NIX names another `nix`, and HOOKPROOF_NIX_ROOT a folder to hold a private store.
 */
export function nixLaunch() {
  // Only root may use the machine's store with settings of its own choosing.
  const ownRoot = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "hookproof/nix");
  const root = process.env.HOOKPROOF_NIX_ROOT || (process.getuid() === 0 ? "" : ownRoot);
  const settings = readFileSync(new URL("nix.conf", import.meta.url), "utf8");
  return {
    program: process.env.HOOKPROOF_NIX || "nix",
    /** What to put before a store path to reach it from outside Nix. */
    root,
    env: { NIX_CONFIG: `${settings}store = ${root || "local"}\n`, NO_COLOR: "1" },
  };
}
