import { randomUUID } from "node:crypto";
import { lstatSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Command } from "commander";
import { causeOf } from "../discover/syntax/read.js";
import { explainStartFailure } from "../hook/start-failure.js";
import { locate } from "../hook/target.js";
import { type PrologueOptions, renderRelativeWrapper, renderWrapper } from "../hook/wrap/render.js";
import { hookBehind, leadsThrough } from "../hook/wrap/wrapper-file.js";
import { parseSize } from "../model/size.js";
import { ProbeError } from "../support/errors.js";
import { isExecutableFile } from "../support/find-program.js";
import { printable } from "../support/printable.js";

interface Flags extends PrologueOptions {
  output: string;
  force?: boolean;
  relative?: boolean;
  idle: boolean;
}

export function define(command: Command): void {
  command
    .usage("[options] HOOK -o FILE")
    .description("Writes a bash script that reads its whole event and then runs HOOK with it.")
    .argument("<HOOK>", "the executable: a path, or a name on PATH")
    .requiredOption("-o, --output <file>", "where to write the wrapper; - for stdout")
    .option("--force", "replace the file if it is a wrapper or a link")
    .option("--relative", "find HOOK from the wrapper's folder, so that the two can move together")
    .option("--cap <bytes>", "hand HOOK at most this much, such as 64K; all is still read", parseCap)
    .option("--idle-seconds <seconds>", "how long stdin may stay open and silent (default: 5)", parseIdle)
    .option("--no-idle", "wait for the end of stdin for good")
    .option("--fail-closed", "exit 2, which denies, if the event cannot be handed over whole")
    .action(run);
}

function run(name: string, flags: Flags): void {
  const { output, force, relative: isRelative, idle, cap, idleSeconds, failClosed } = flags;
  if (!idle && idleSeconds !== undefined) throw new ProbeError("give --idle-seconds or --no-idle, not both");
  if (isRelative && output === "-") throw new ProbeError("--relative needs a file to write, not stdout");
  const hook = runnable(name);
  const options = { cap, idleSeconds: idle ? idleSeconds : null, failClosed };
  const wrapper = renderWrapper({ hook, ...options });
  if (output === "-") return void process.stdout.write(wrapper);
  try {
    checkOutput(output, hook, force);
    write(output, isRelative ? renderRelativeWrapper(pathFrom(output, hook), options) : wrapper, force);
  } catch (error) {
    throw error instanceof ProbeError ? error : new ProbeError(`cannot write ${output}: ${causeOf(error)}`);
  }
  process.stdout.write(`${printable(`Wrote ${output}. Register it in place of ${name}.`)}\n`);
}

/** A wrapper drains the event whatever its hook does, so it would hide one that cannot start. */
function runnable(name: string): string {
  const searchPath = process.env.PATH ?? "";
  const hook = resolve(locate(name, searchPath));
  const failure = explainStartFailure(hook, searchPath);
  if (failure !== undefined) throw new ProbeError(`cannot wrap ${name}: ${failure.cause}\n${failure.fix}`);
  if (!isExecutableFile(hook)) throw new ProbeError(`cannot wrap ${name}: it is not an executable file`);
  return hook;
}

function checkOutput(output: string, hook: string, force: boolean | undefined): void {
  const present = lstatSync(output, { throwIfNoEntry: false });
  const [target, wrapped] = [statSync(output, { throwIfNoEntry: false }), statSync(hook)];
  if (target?.dev === wrapped.dev && target.ino === wrapped.ino) {
    throw new ProbeError(`${output} is the hook itself; move the hook to another name first`);
  }
  if (present && !present.isFile() && !present.isSymbolicLink()) {
    throw new ProbeError(`${output} is not a regular file`);
  }
  if (leadsThrough(hook, output)) {
    throw new ProbeError(
      `${hook} leads to ${output}, so a wrapper there would run itself; choose another name`,
    );
  }
  if (present === undefined) return;
  if (present.isFile() && hookBehind(output) === undefined) {
    throw new ProbeError(
      `${output} exists and is not a wrapper that probe wrap wrote; move it or choose another name`,
    );
  }
  if (!force) throw new ProbeError(`${output} exists; --force replaces it`);
}

/** An agent may start the wrapper at any moment, so an old one is replaced in one step. */
function write(output: string, text: string, force: boolean | undefined): void {
  const draft = force ? join(dirname(output), `.hookproof-${randomUUID()}`) : output;
  try {
    writeFileSync(draft, text, { flag: "wx", mode: 0o755 });
    if (force) renameSync(draft, output);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") rmSync(draft, { force: true });
    throw error;
  }
}

function pathFrom(output: string, hook: string): string {
  return join(relative(realpathSync(dirname(output)), realpathSync(dirname(hook))), basename(hook));
}

function parseCap(text: string): number {
  return /^\d+$/.test(text) ? Number(text) : parseSize(text);
}

function parseIdle(text: string): number {
  if (/^(?:\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new ProbeError(`--idle-seconds takes a number of seconds, not "${text}"`);
}
