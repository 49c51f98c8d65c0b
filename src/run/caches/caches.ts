import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../model/values.js";
import { attempt, messageOf, ProbeError } from "../../support/errors.js";
import { makeScratchFolder } from "../../support/scratch.js";
import type { Setup } from "../setup.js";
import type { Workspace } from "../workspace.js";
import { bun } from "./bun.js";
import type { Lender, Loan } from "./lender.js";
import { npm } from "./npm.js";
import { uv } from "./uv.js";

export const LENDERS: readonly Lender[] = [npm, uv, bun];

/** A call may go on over a few lines. */
const CALL_LINES = 4;
const SCRIPT_METADATA = /^# \/\/\/ script$.*?^# \/\/\/\r?$/ms;

/** One hook's own copy of the packages that it names, from the user's caches. Its trials share it. */
export class Caches {
  readonly #loans = new Map<Lender, Loan>();
  /** Outside a sandbox, a runner may fetch what its copy lacks. */
  readonly #online = new Set<Lender>();

  private constructor(readonly root: string) {}

  static async for(
    { target, host }: Setup,
    lines: readonly string[],
    scripts: readonly string[],
  ): Promise<Caches | undefined> {
    const lenders = LENDERS.filter(({ starts }) => lines.some((line) => starts.test(line)));
    if (lenders.length === 0) return undefined;

    const caches = new Caches(makeScratchFolder("hookproof-packages"));
    try {
      for (const [index, lender] of lenders.entries()) {
        const text = [
          ...lines.flatMap((line, at) => (lender.starts.test(line) ? lines.slice(at, at + CALL_LINES) : [])),
          ...lines.filter((line) => /^\s*(?:(?:export|local|readonly) )?\w+=/.test(line)),
          ...scripts.flatMap((script) => SCRIPT_METADATA.exec(script) ?? []),
        ].join("\n");
        const folder = join(caches.root, String(index));
        mkdirSync(folder);
        const loan = await lender.lend({ host, project: target.project, text, folder });
        caches.#loans.set(lender, loan);
        if (loan.isEmpty) caches.#online.add(lender);
      }
      return caches;
    } catch (error) {
      caches.remove();
      throw new ProbeError(`cannot copy the hook's packages from your cache: ${messageOf(error)}`);
    }
  }

  /** The user's folders that the copy points to. */
  get linked(): string[] {
    return [...this.#loans.values()].flatMap(({ linked = [] }) => linked);
  }

  /** Readies a trial's folders, and gives the variables that lead the runners here. */
  furnish(workspace: Workspace, isSandboxed: boolean): Environment {
    const variables = [...this.#loans].map(([lender, loan]) => {
      loan.furnish?.(workspace);
      const isOffline = isSandboxed || !this.#online.has(lender);
      return { ...loan.env, ...loan.logFor?.(workspace).env, ...(isOffline && loan.offline) };
    });
    return Object.assign({}, ...variables);
  }

  /** The runner that lacked a package in the trial that just ended with `stderr`. */
  async missIn(workspace: Workspace, stderr: string): Promise<Lender | undefined> {
    for (const [lender, loan] of this.#loans) {
      if ((await loan.logFor?.(workspace).tellsOfMiss()) || lender.miss.test(stderr)) return lender;
    }
    return undefined;
  }

  /** False if it could fetch already. */
  letFetch(lender: Lender): boolean {
    return !this.#online.has(lender) && Boolean(this.#online.add(lender));
  }

  remove(): void {
    attempt(() => rmSync(this.root, { recursive: true, force: true, maxRetries: 3 }));
  }
}
