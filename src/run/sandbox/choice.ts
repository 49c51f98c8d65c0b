import { ProbeError } from "../../support/errors.js";
import { findTool } from "../../support/host.js";
import { remembered } from "../../support/maps.js";
import type { Backend } from "./backend.js";
import { bubblewrap } from "./bubblewrap.js";
import { flawOf } from "./leak-test.js";
import { seatbelt } from "./seatbelt.js";

const flaws = new Map<string, Promise<string | undefined>>();

/** The first back end that is installed and passes its control, or why there is none. */
export async function findBackend(candidates = [bubblewrap, seatbelt]): Promise<Backend | string> {
  if (process.platform === "win32") return "on Windows, isolation needs WSL";
  const problems: string[] = [];
  for (const backend of candidates) {
    const program = findTool(backend.program);
    if (program === undefined) continue;
    const flaw = await remembered(flaws, program, () => flawOf(backend));
    if (flaw === undefined) return backend;
    problems.push(`${backend.title} ${flaw}`);
  }
  return problems.join("; and ") || "neither bubblewrap (bwrap) nor macOS's sandbox-exec is installed";
}

/** Why hooks cannot be isolated here, or undefined where they can. */
export async function isolationProblem(): Promise<string | undefined> {
  const found = await findBackend();
  return typeof found === "string" ? found : undefined;
}

export async function requireBackend(): Promise<Backend> {
  const found = await findBackend();
  if (typeof found === "string") throw new ProbeError(`cannot isolate the hook: ${found}`);
  return found;
}
