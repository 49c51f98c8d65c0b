import { execa } from "execa";
import { findTool, findTools } from "../../support/tools.js";
import { bareSandbox } from "./system.js";

const attempts = new Map<string, Promise<string | undefined>>();

/** Why hooks cannot be isolated here, or undefined where they can. */
export async function isolationProblem(): Promise<string | undefined> {
  if (process.platform !== "linux") return "isolation needs Linux";
  if (findTool("bwrap") === undefined) return "bubblewrap (bwrap) is not installed";
  const complaint = await attempt([]);
  return complaint === undefined ? undefined : `bubblewrap does not work here: ${complaint}`;
}

export function overlayOf(folder: string): string[] {
  return ["--overlay-src", folder, "--tmp-overlay", folder];
}

/** Older bubblewraps have no overlays, and none works on a folder that holds a mount. */
export async function canOverlay(folder: string): Promise<boolean> {
  return (await attempt(overlayOf(folder))) === undefined;
}

/** What bubblewrap says against these mounts. Only trying tells: kernels and policies differ. */
function attempt(mounts: readonly string[]): Promise<string | undefined> {
  const bwrap = findTool("bwrap") ?? "bwrap";
  const key = JSON.stringify([bwrap, ...mounts]);
  const result =
    attempts.get(key) ??
    execa(bwrap, [...bareSandbox(), ...mounts, findTools().sh, "-c", ":"], {
      reject: false,
      stdin: "ignore",
      cwd: "/",
      timeout: 30_000,
    }).then(({ failed, stderr, exitCode }) =>
      failed ? stderr?.split("\n")[0] || `it ended with status ${exitCode}` : undefined,
    );
  attempts.set(key, result);
  return result;
}
