import type { ScanOptions } from "../model/options.js";
import type { Report } from "../model/report.js";
import { check } from "../model/validate.js";
import { type Additions, scanPaths } from "../prove/scan.js";
import { findBackend } from "../run/sandbox/choice.js";
import { isInNixChroot, searchPathOf } from "../run/trial.js";
import { ProbeError } from "../support/errors.js";
import type { Host } from "../support/host.js";

/** A scan that, with the option `real`, ends with the agents on the user's PATH. */
export async function scanWithAgents(
  paths: readonly string[],
  options: ScanOptions,
  host: Host,
  additions: Additions = {},
): Promise<Report> {
  check("scan", options);
  const { real, checks } = options;
  if (!real) return scanPaths(paths, options, host, additions);
  if (checks === "drain") throw new ProbeError("--real needs all checks: the drain checks judge no decision");
  const backend = isInNixChroot() ? undefined : await findBackend();
  if (typeof backend === "string")
    throw new ProbeError(`a real agent is run only in a sandbox, even with --trust, and ${backend}`);
  if (backend?.hasOwnLoopback === false)
    throw new ProbeError(
      `--real needs bubblewrap, and so Linux: ${backend.title} cannot give an agent and its mock model a network of their own`,
    );
  const { reviewBy } = await import("./review.js");
  const review = reviewBy({ only: real === true ? undefined : [real], searchPath: searchPathOf({ host }) });
  return scanPaths(paths, options, host, { ...additions, review });
}
