import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { findBackend } from "../run/sandbox/choice.js";
import { seatbelt } from "../run/sandbox/seatbelt.js";
import { isInNixSandbox } from "../run/trial.js";
import { realPath } from "../support/files.js";
import { findTool, thisHost } from "../support/host.js";

/**
 * A Mac's builds have no sandbox by default, so the builder starts anew under sandbox-exec, with about what Nix's own
 * would allow. Says whether it succeeded there. Undefined where it has to go on as it is.
 */
export async function rebuiltInSandbox(output: string): Promise<boolean | undefined> {
  const { env } = thisHost();
  if (env.NIX_BUILD_TOP === undefined || isInNixSandbox() || !findTool(seatbelt.program)) return undefined;
  const backend = await findBackend([seatbelt]);
  if (typeof backend === "string") return void console.log(`warning: ${backend}`);
  writeFileSync(output, "");
  const reads = [env.NIX_STORE ?? "/nix/store"];
  const writes = [env.NIX_BUILD_TOP, output, "/tmp"].map(realPath);
  const [program = "", ...args] = backend.launcher({ reads, writes, barred: [] }).argv;
  const options = { stdio: "inherit", env: { ...env, HOOKPROOF_ENCLOSED: env.NIX_BUILD_TOP } } as const;
  return spawnSync(program, [...args, ...process.argv], options).status === 0;
}
