import { join } from "node:path";
import { readSources } from "../../hook/sources.js";
import type { Script } from "../../source/script.js";
import { messageOf, ProbeError } from "../../support/errors.js";
import { textAt } from "../../support/files.js";
import type { Environment } from "../../support/host.js";
import { makeScratch } from "../../support/scratch.js";
import { realVariables, type Setup } from "../trial.js";
import type { Workspace } from "../workspace.js";
import { bun } from "./bun.js";
import type { CacheCopy, PackageRunner } from "./copy.js";
import { npm } from "./npm.js";
import { uv } from "./uv.js";

export const PACKAGE_RUNNERS: readonly PackageRunner[] = [npm, uv, bun];
/** A call may go on over a few lines. */
const CALL_LINES = 4;
const SCRIPT_METADATA = /^# \/\/\/ script$.*?^# \/\/\/\r?$/ms;

/** None for a hook that starts no package runner, or has a home with its caches. */
export async function copyCaches(setup: Setup, known: readonly Script[]): Promise<Caches | undefined> {
  const { target, host, realHome, linksHome } = setup;
  if (realHome || linksHome) return undefined;
  const sources = known.length > 0 ? known : readSources(target, realVariables(setup));
  // Whole, as a #! line may start the runner, and a script for uv lists its packages in a comment.
  const scripts = sources.flatMap(({ path }) => (path === undefined ? [] : textAt(path)));
  const shebangs = scripts.flatMap((script) => /^#!.*/.exec(script) ?? []);
  const lines = [target.command, ...sources.flatMap(({ lines }) => lines), ...shebangs];
  const runners = PACKAGE_RUNNERS.filter(({ starts }) => lines.some((line) => starts.test(line)));
  if (runners.length === 0) return undefined;

  const caches = new Caches();
  try {
    for (const [index, runner] of runners.entries()) {
      const text = [
        ...lines.flatMap((line, at) => (runner.starts.test(line) ? lines.slice(at, at + CALL_LINES) : [])),
        ...lines.filter((line) => /^\s*(?:(?:export|local|readonly) )?\w+=/.test(line)),
        ...scripts.flatMap((script) => SCRIPT_METADATA.exec(script) ?? []),
      ].join("\n");
      const copy = await runner.copy(text, join(caches.root, String(index)), host, target.project);
      caches.copies.set(runner, copy);
      if (copy.isEmpty) caches.online.add(runner);
    }
    return caches;
  } catch (error) {
    caches.remove();
    throw new ProbeError(`cannot copy the hook's packages from your cache: ${messageOf(error)}`);
  }
}

/** One hook's own copy of the packages that it names, from the user's caches. Its trials share it. */
export class Caches {
  readonly #scratch = makeScratch("hookproof-packages");
  readonly root: string = this.#scratch.path;
  readonly remove: () => void = this.#scratch.remove;
  readonly copies = new Map<PackageRunner, CacheCopy>();
  /** Outside a sandbox, these may fetch what their copies lack. */
  readonly online = new Set<PackageRunner>();

  /** The user's folders that the copy points to. */
  get linked(): string[] {
    return [...this.copies.values()].flatMap(({ linked = [] }) => linked);
  }

  /** Readies a trial's folders, and gives the variables that lead the runners here. */
  prepare(workspace: Workspace, isSandboxed: boolean): Environment {
    const variables = [...this.copies].map(([runner, copy]) => ({
      ...copy.prepare(workspace),
      ...((isSandboxed || !this.online.has(runner)) && runner.offline),
    }));
    return Object.assign({}, ...variables);
  }

  /** The runner that lacked a package in the trial that just ended with `stderr`. */
  missIn(workspace: Workspace, stderr: string): PackageRunner | undefined {
    const logOf = (runner: PackageRunner): string => this.copies.get(runner)?.logOf?.(workspace) ?? "";
    return [...this.copies.keys()].find((runner) => runner.miss.test(`${stderr}\n${logOf(runner)}`));
  }

  /** False if it could fetch already. */
  letFetch(runner: PackageRunner): boolean {
    return this.online.size < this.online.add(runner).size;
  }
}
