import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import template from "../../shell/spy.sh";
import { ProbeError } from "../support/errors.js";
import { readStart } from "../support/read-start.js";
import { makeScratchFolder } from "../support/scratch.js";
import { shellQuote } from "../support/shell-quote.js";
import { findTool, posixShell } from "../support/tools.js";
import type { SpyMode } from "./types.js";

const SPY_TOOLS = ["cat", "mktemp", "sleep", "wc"];
const TICKS_PER_SECOND = 10;
/** More than a pipe or a socket holds, and less than Node's `execFile` accepts. Blank, so it means nothing. */
export const FILLER_BYTES = 500_000;
/** How long a spy that the command did not wait for has to appear, and to show that it lives. */
const GRACE_MS = 1500;
const POLL_MS = 25;

/** A stand-in for a hook, and the private folder in which it leaves its notes. */
export class Spy {
  readonly folder: string;
  /** The same in every run, because some callers trust a hook by its command. */
  readonly path: string;
  #runs = 0;

  constructor(readonly idleSeconds: number) {
    this.folder = makeScratchFolder("hookproof-spy");
    this.path = join(this.folder, "hook");
  }

  /** An installed copy knows its owner and the backups, so that it can speak up if it is left behind. */
  script(installed?: { backup: string; spare: string | undefined }): string {
    const words: Record<string, string> = {
      notes: this.folder,
      owner: installed ? String(process.pid) : "",
      backup: installed?.backup ?? "",
      spare: installed?.spare ?? "",
      idleTicks: String(Math.ceil(this.idleSeconds * TICKS_PER_SECOND)),
      path: [...new Set(SPY_TOOLS.map(folderOf))].join(":"),
    };
    return template
      .replace("#!/bin/sh", () => `#!${posixShell()}`)
      .replace(/'@(\w+)@'/g, (_, name: string) => shellQuote(words[name] ?? ""));
  }

  /** Sets how the spy behaves from now on, and gives the folder of that run. */
  prepare(mode: SpyMode): string {
    if (this.#runs === 0) {
      writeFileSync(this.path, this.script(), { mode: 0o700 });
      writeFileSync(join(this.folder, "filler"), " ".repeat(FILLER_BYTES));
    }
    const run = `run-${++this.#runs}`;
    mkdirSync(join(this.folder, run));
    writeFileSync(join(this.folder, "plan"), `${mode} ${run}\n`);
    return join(this.folder, run);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function isSpyScript(path: string): boolean {
  const marker = template.split("\n")[1] ?? "";
  const limit = 10 * template.length;
  const start = readStart(path, limit);
  return start !== undefined && start.length < limit && String(start).split("\n")[1] === marker;
}

/** The folders of a run's calls, oldest first, once each has ended or stopped showing life. */
export async function settledCalls(run: string, limitMs: number, signal?: AbortSignal): Promise<string[]> {
  const start = Date.now();
  const ageOf = (path: string): number =>
    Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const isOver = (call: string): boolean =>
    existsSync(join(call, "done")) || Math.min(ageOf(call), ageOf(join(call, "beat"))) > GRACE_MS;
  for (;;) {
    const calls = readdirSync(run)
      .filter((name) => name.startsWith("call."))
      .map((name) => join(run, name));
    const waitedMs = Date.now() - start;
    if (waitedMs > limitMs + GRACE_MS || (calls.length > 0 ? calls.every(isOver) : waitedMs > GRACE_MS)) {
      const started = calls.filter((call) => statSync(join(call, "start"), { throwIfNoEntry: false })?.size);
      const startOf = (call: string): number => statSync(join(call, "start")).mtimeMs;
      return started.sort((a, b) => startOf(a) - startOf(b));
    }
    await sleep(POLL_MS, undefined, { signal });
  }
}

function folderOf(tool: string): string {
  const path = findTool(tool);
  if (path === undefined) throw new ProbeError(`the spy needs \`${tool}\`, and it is not on PATH`);
  return dirname(path);
}
