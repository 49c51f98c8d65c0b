import { existsSync } from "node:fs";
import prologue from "../../shell/prologue.sh";
import rare from "../../shell/prologue-rare.sh";
import { ProbeError } from "../errors.js";
import { shellQuote } from "../text/shell-quote.js";

export interface PrologueOptions {
  /** The most bytes that the body is handed. All of stdin is read regardless. Default: no cap. */
  readonly cap?: number | null | undefined;
  /** How long stdin may stay open and silent. `null` waits for good. Default: 5. */
  readonly idleSeconds?: number | null | undefined;
}

export interface WrapperOptions extends PrologueOptions {
  /** The executable to run. A bare name is looked up on PATH, and a relative path from the caller's folder. */
  readonly hook: string;
}

const DEFAULT_IDLE_SECONDS = 5;
const MIN_IDLE_SECONDS = 0.001;
const MAX_IDLE_SECONDS = 1_000_000;

/** A standalone bash script that drains stdin and then becomes `hook`. */
export function renderWrapper({ hook, ...options }: WrapperOptions): string {
  if (typeof hook !== "string" || hook === "" || hook.includes("\0")) {
    throw new ProbeError(`hook must be the path or name of an executable, but got ${JSON.stringify(hook)}`);
  }
  // env cannot find bash on an empty PATH, so it is only for systems such as NixOS.
  const bash = existsSync("/bin/bash") ? "/bin/bash" : "/usr/bin/env bash";
  return `#!${bash}\n${renderPrologue(options)}\nexec -- ${shellQuote(hook)} "$@"\n`;
}

/** The lines to put right after a bash script's shebang. */
export function renderPrologue({
  cap = null,
  idleSeconds = DEFAULT_IDLE_SECONDS,
}: PrologueOptions = {}): string {
  return prologue
    .replace("@rare@", () => shellQuote(rare))
    .replaceAll(/@(cat|rm|head)@/g, "$1")
    .replaceAll("@cap@", capWord(cap))
    .replaceAll("@idleSeconds@", idleWord(idleSeconds));
}

function capWord(cap: number | null): string {
  if (cap === null) return "''";
  if (Number.isSafeInteger(cap) && cap >= 0) return String(cap);
  throw new ProbeError(`cap must be a whole number of bytes, 0 or more, but got ${String(cap)}`);
}

function idleWord(seconds: number | null): string {
  if (seconds === null) return "''";
  // The bounds also keep out exponents, which bash cannot read.
  if (typeof seconds === "number" && seconds >= MIN_IDLE_SECONDS && seconds <= MAX_IDLE_SECONDS) {
    return String(seconds);
  }
  throw new ProbeError(
    `idleSeconds must be a number from ${MIN_IDLE_SECONDS} to ${MAX_IDLE_SECONDS}, but got ${String(seconds)}`,
  );
}
