import { ProbeError } from "./errors.js";
import { findProgram, isExecutableFile } from "./find-program.js";
import { thisHost } from "./host.js";

/** The programs that the probe itself runs, by absolute path: a hook's PATH has no say in them. */
export interface Tools {
  sh: string;
  cat: string;
  env: string;
  /** Gives the hook a process group of its own, where the system has it. */
  setsid: string | undefined;
}

export function findTool(name: string): string | undefined {
  const { HOOKPROOF_TOOLS_PATH = "", PATH = "" } = thisHost().env;
  return findProgram(name, `${HOOKPROOF_TOOLS_PATH}:/bin:/usr/bin:${PATH}`);
}

export function findTools(): Tools {
  return { sh: required("sh"), cat: required("cat"), env: required("env"), setsid: findTool("setsid") };
}

/** As a `#!/bin/sh` line or a caller would have it, where the system has that. */
export function posixShell(): string {
  return isExecutableFile("/bin/sh") ? "/bin/sh" : required("sh");
}

function required(name: string): string {
  const path = findTool(name);
  if (path === undefined) throw new ProbeError(`the probe needs \`${name}\`, and it is not on PATH`);
  return path;
}
