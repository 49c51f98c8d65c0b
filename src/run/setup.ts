import type { Settings } from "../prove/settings.js";
import type { Environment } from "./driver/launch.js";

const FALLBACK_PATH = "/usr/local/bin:/usr/bin:/bin";
/** They would make the probe's own shells run a file, or behave differently. */
const SHELL_STEERING = /^(?:BASH_ENV|ENV|SHELLOPTS|BASHOPTS|BASH_FUNC_.*|IFS|TMOUT|HOOKPROOF_TOOLS_PATH)$/;

/** The PATH that the hook gets. */
export function searchPathOf(settings: Settings): string {
  return settings.env.PATH ?? process.env.PATH ?? FALLBACK_PATH;
}

/** What every process of a trial starts with. docs/probe.md lists it. */
export function baseEnvironment(settings: Settings): Environment {
  const user = process.env.USER ?? process.env.LOGNAME ?? "user";
  const small = {
    PATH: process.env.PATH ?? FALLBACK_PATH,
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    USER: user,
    LOGNAME: user,
    SHELL: "/bin/sh",
    // Without it, bash takes a socket on stdin for a remote login and sources ~/.bashrc.
    SHLVL: "1",
  };
  if (!settings.realEnv) return small;
  const real = Object.entries(process.env).filter(([name]) => !SHELL_STEERING.test(name));
  return { ...small, ...(Object.fromEntries(real) as Environment) };
}
