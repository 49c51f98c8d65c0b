import { resolve } from "node:path";
import type { Environment } from "../../model/values.js";
import { type Host, withHome } from "../../support/host.js";
import { readStart } from "../../support/read-start.js";
import type { Workspace } from "../workspace.js";

/** Knows one package runner's cache, and copies from it what a hook needs. */
export interface Lender {
  /** Matches a line that starts the runner. */
  starts: RegExp;
  /** What the runner says when it lacks a package and cannot fetch it. */
  miss: RegExp;
  /** Follows "it needs". */
  need: string;
  cacheOf(host: Host): string;
  lend(request: Request): Promise<Loan>;
}

export interface Request {
  host: Host;
  project: string | undefined;
  /** The parts of the hook that may name a package. */
  text: string;
  /** An empty scratch folder for the copy. */
  folder: string;
}

export interface Loan {
  env: Environment;
  /** What keeps the runner off the network. */
  offline: Environment;
  /** No package that the hook names was in the cache. */
  isEmpty: boolean;
  /** The user's folders that it points to. */
  linked?: string[];
  furnish?(workspace: Workspace): void;
  /** What gives a trial a log of its own, since trials may overlap. */
  logFor?(workspace: Workspace): { env: Environment; tellsOfMiss(): Promise<boolean> };
}

const TEXT_LIMIT = 256_000;

/** Empty where the file cannot be read. */
export function textAt(...path: string[]): string {
  return readStart(resolve(...path), TEXT_LIMIT)?.toString("utf8") ?? "";
}

/** The first of the user's settings that is made, as a path. */
export function folderOf(host: Host, ...settings: (string | undefined)[]): string {
  return resolve(host.home, withHome(settings.find(Boolean) ?? "", host));
}

/** A cache is keyed by its registry's address, so the runner needs that, and none of the credentials in it. */
export function bareAddress(url: string | undefined): string | undefined {
  if (url === undefined || !/^https?:/.test(url) || !URL.canParse(url)) return undefined;
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

export function npmNamesIn(text: string): Set<string> {
  return new Set(text.match(/(?:@\w[\w.-]*\/)?\w[\w.-]*/g));
}
