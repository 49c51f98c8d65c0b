import { basename } from "node:path";
import { findTools } from "../trial/tools.js";
import { findProgram, isExecutableFile } from "./find-program.js";
import { readShebang } from "./shebang.js";
import type { Target } from "./target.js";

/**
 * A Nix sandbox has no /usr/bin/env or /bin/bash. This starts the unchanged script as the kernel
 * would, with the program of the same name from `searchPath`.
 */
export function withFoundInterpreter(
  target: Target,
  searchPath: string,
): { target: Target; interpreter?: string } {
  if (target.launch.kind !== "exec") return { target };
  const [script = ""] = target.launch.argv;
  const shebang = isExecutableFile(script) ? readShebang(script) : undefined;
  if (shebang === undefined || isExecutableFile(shebang.program)) return { target };
  // A missing store path is a fault of the hook, not something that the sandbox took away.
  if (
    !/^(?:\/usr(?:\/local)?|\/opt\/homebrew|\/run\/current-system\/sw)?\/bin\/[^/]+$/.test(shebang.program)
  ) {
    return { target };
  }
  const interpreter = findProgram(basename(shebang.interpreter), searchPath);
  if (interpreter === undefined && !shebang.viaEnv) return { target };
  const program = shebang.viaEnv || interpreter === undefined ? findTools().env : interpreter;
  const argv = [
    program,
    ...(shebang.argument === undefined ? [] : [shebang.argument]),
    ...target.launch.argv,
  ];
  return { target: { ...target, launch: { kind: "exec", argv } }, interpreter };
}
