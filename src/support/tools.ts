import { ProbeError } from "./errors.js";
import { findProgram } from "./find-program.js";

/** The programs that the probe itself runs, by absolute path: a hook's PATH has no say in them. */
export interface Tools {
  sh: string;
  cat: string;
  env: string;
  /** Gives the hook a process group of its own, where the system has it. */
  setsid: string | undefined;
}

export function findTool(name: string): string | undefined {
  const { HOOKPROOF_TOOLS_PATH = "", PATH = "" } = process.env;
  return findProgram(name, `${HOOKPROOF_TOOLS_PATH}:/bin:/usr/bin:${PATH}`);
}

export function findTools(): Tools {
  return { sh: required("sh"), cat: required("cat"), env: required("env"), setsid: findTool("setsid") };
}

function required(name: string): string {
  const path = findTool(name);
  if (path === undefined) throw new ProbeError(`the probe needs \`${name}\`, and it is not on PATH`);
  return path;
}
