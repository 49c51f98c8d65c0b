import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import type { AuditOptions } from "../../../model/options.js";
import { ProbeError } from "../../../support/errors.js";
import { counted } from "../../../support/numbers.js";
import { shortened } from "../../../support/printable.js";

export type NixResult = { ok: true; stdout: string } | { ok: false; log: string };

export interface Nix {
  flags: readonly string[][];
  run(command: readonly string[], operands?: readonly string[]): Promise<NixResult>;
}

const LOG_LINES = 30;
const UNKNOWN_WORD = /unrecognised flag|is not a recognised command/;
/** The other flags are for `nix eval` alone. */
const FOR_EVERY_COMMAND = ["--offline", "--option", "--store"];

// These follow the user's flags, so they win. With no jobs and no builders, Nix also refuses to build
// for a trusted flake whose nixConfig turns import-from-derivation back on.
const NEVER_BUILD = [
  ...["--option", "allow-import-from-derivation", "false"],
  ...["--option", "accept-flake-config", "false"],
  ...["--option", "max-jobs", "0"],
  ...["--option", "builders", ""],
];

/** The flags that are handed to Nix, with the names of their values. */
export const NIX_FLAGS: ReadonlyMap<string, readonly string[]> = new Map([
  ["--arg", ["NAME", "EXPR"]],
  ["--argstr", ["NAME", "TEXT"]],
  ["--impure", []],
  ["--include", ["PATH"]],
  ["-I", ["PATH"]],
  ["--inputs-from", ["FLAKE"]],
  ["--no-write-lock-file", []],
  ["--offline", []],
  ["--option", ["NAME", "VALUE"]],
  ["--override-input", ["INPUT", "FLAKE"]],
  ["--refresh", []],
  ["--show-trace", []],
  ["--store", ["URL"]],
]);

/** Parts Nix's flags and their values from the words between them. */
export function partFlags(words: readonly string[]): { flags: string[][]; others: string[] } {
  const flags: string[][] = [];
  const others: string[] = [];
  const queue = [...words];
  for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
    const values = NIX_FLAGS.get(word);
    if (values === undefined) {
      others.push(word);
      continue;
    }
    if (queue.length < values.length)
      throw new ProbeError(`${word} takes ${counted(values.length, "value")}: ${values.join(" ")}`);
    flags.push([word, ...queue.splice(0, values.length)]);
  }
  return { flags, others };
}

export function nixFor({ nix: program = "nix", nixArgs = [], signal }: AuditOptions): Nix {
  const { flags, others } = partFlags(nixArgs);
  if (others.length > 0) throw new ProbeError(`"${others[0]}" is not a flag that the audit hands to Nix`);
  return {
    flags,
    async run(command, operands = []) {
      const args = [
        ...["--extra-experimental-features", "nix-command flakes"],
        ...command,
        ...flags.filter(([flag = ""]) => command[0] === "eval" || FOR_EVERY_COMMAND.includes(flag)).flat(),
        ...NEVER_BUILD,
        ...(operands.length > 0 ? ["--", ...operands] : []),
      ];
      const result = await execa(program, args, {
        reject: false,
        stdin: "ignore",
        stripFinalNewline: false,
        cancelSignal: signal,
      });
      signal?.throwIfAborted();
      if (!result.failed) return { ok: true, stdout: result.stdout };
      if (result.exitCode === undefined && result.signal === undefined) {
        const cause = result.code === "ENOENT" ? "was not found" : `cannot be started (${result.code})`;
        throw new ProbeError(`Nix is needed, but "${program}" ${cause}; install Nix, or name it with --nix`);
      }
      const ending = `${program} ended with ${result.signal ?? `status ${result.exitCode}`}`;
      return { ok: false, log: lastLines(result.stderr ?? "") || ending };
    },
  };
}

/** Runs a command as today's Nix spells it, or else as the releases do that know no such spelling. */
export async function runEither(
  nix: Nix,
  spellings: { today: readonly string[]; earlier: readonly string[] },
  operands?: readonly string[],
): Promise<NixResult> {
  const result = await nix.run(spellings.today, operands);
  return result.ok || !UNKNOWN_WORD.test(result.log) ? result : nix.run(spellings.earlier, operands);
}

/** Nix puts the cause after the trace. */
function lastLines(log: string): string {
  const lines = stripVTControlCharacters(log)
    .trim()
    .split(/\n\s*\n|\n/);
  return lines
    .slice(-LOG_LINES)
    .map((line) => shortened(line, 1000))
    .join("\n");
}
