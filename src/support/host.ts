import { homedir } from "node:os";
import { attempt, ProbeError } from "./errors.js";

/** The user for whom hooks are found and run. In a Nix build it is made from the job. */
export interface Host {
  home: string;
  env: Readonly<Record<string, string | undefined>>;
}

/** What Debian gives an account that has no home. */
const NO_HOME = "/nonexistent";

/** The user of this process. One with no HOME and no passwd entry, as in a container, gets a home where nothing is. */
export function thisHost(): Host {
  return { home: attempt(homedir) || NO_HOME, env: process.env };
}

/** For an option that means nothing without a home. */
export function requireHome({ home }: Host, option: string): void {
  if (home === NO_HOME) throw new ProbeError(`${option} needs a home folder, and you have none; set HOME`);
}

/** A path that may open with ~ or $HOME, as no shell has expanded it. */
export function withHome(path: string, { home }: Pick<Host, "home">): string {
  return path.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home);
}
