import { ProbeError } from "../../../support/errors.js";
import { counted } from "../../../support/numbers.js";

export interface NixFlag {
  words: string[];
  /** Whether commands other than `nix eval` take it too. */
  everywhere: boolean;
}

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

const EVERYWHERE = new Set(["--offline", "--option", "--store"]);

/** Parts Nix's flags from the words between them. */
export function partFlags(words: readonly string[]): { flags: NixFlag[]; others: string[] } {
  const flags: NixFlag[] = [];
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
    flags.push({ words: [word, ...queue.splice(0, values.length)], everywhere: EVERYWHERE.has(word) });
  }
  return { flags, others };
}

export function readFlags(words: readonly string[]): NixFlag[] {
  const { flags, others } = partFlags(words);
  if (others.length > 0) throw new ProbeError(`"${others[0]}" is not a flag that the audit hands to Nix`);
  return flags;
}
