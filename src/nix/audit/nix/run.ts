import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import type { AuditOptions } from "../../../model/options.js";
import { ProbeError } from "../../../support/errors.js";
import { shortened } from "../../../support/printable.js";
import { type NixFlag, readFlags } from "./flags.js";

export type NixResult = { ok: true; stdout: string } | { ok: false; log: string };

export interface Nix {
  flags: readonly NixFlag[];
  run(command: readonly string[], operands?: readonly string[]): Promise<NixResult>;
}

const LOG_LINES = 30;

// These follow the user's flags, so they win. With no jobs and no builders, Nix also refuses to build
// for a trusted flake whose nixConfig turns import-from-derivation back on.
const NEVER_BUILD = [
  ...["--option", "allow-import-from-derivation", "false"],
  ...["--option", "accept-flake-config", "false"],
  ...["--option", "max-jobs", "0"],
  ...["--option", "builders", ""],
];

export function nixFor({ nix: program = "nix", nixArgs = [], signal }: AuditOptions): Nix {
  const flags = readFlags(nixArgs);
  return {
    flags,
    async run(command, operands = []) {
      const args = [
        ...["--extra-experimental-features", "nix-command flakes"],
        ...command,
        ...flags.filter((flag) => command[0] === "eval" || flag.everywhere).flatMap(({ words }) => words),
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
