import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import type { AuditOptions } from "../../model/options.js";
import { ProbeError } from "../../support/errors.js";
import { tryParseJson } from "../../support/json.js";
import { counted, shortened } from "../../support/text.js";
import { nixString } from "../syntax.js";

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
    if (values === undefined) others.push(word);
    else if (queue.length >= values.length) flags.push([word, ...queue.splice(0, values.length)]);
    else throw new ProbeError(`${word} takes ${counted(values.length, "value")}: ${values.join(" ")}`);
  }
  return { flags, others };
}

/** The user's Nix, with their flags. It never builds. */
export class Nix {
  readonly flags: readonly string[][];

  constructor(readonly options: AuditOptions) {
    const { flags, others } = partFlags(options.nixArgs ?? []);
    if (others.length > 0) throw new ProbeError(`"${others[0]}" is not a flag that the audit hands to Nix`);
    this.flags = flags;
  }

  /** Gives what it printed, or the end of its log where it failed. `earlier` is for releases that know no such command. */
  async run(command: string[], operand?: string, earlier?: string[]): Promise<{ ok: boolean; text: string }> {
    const { nix: program = "nix", signal } = this.options;
    const args = [
      ...["--extra-experimental-features", "nix-command flakes"],
      ...command,
      ...this.flags.filter(([flag = ""]) => command[0] === "eval" || FOR_EVERY_COMMAND.includes(flag)).flat(),
      ...NEVER_BUILD,
      ...(operand === undefined ? [] : ["--", operand]),
    ];
    const result = await execa(program, args, { reject: false, stdin: "ignore", cancelSignal: signal });
    signal?.throwIfAborted();
    if (!result.failed) return { ok: true, text: result.stdout };
    if (result.exitCode === undefined && result.signal === undefined) {
      const cause = result.code === "ENOENT" ? "was not found" : `cannot be started (${result.code})`;
      throw new ProbeError(`Nix is needed, but "${program}" ${cause}; install Nix, or name it with --nix`);
    }
    if (earlier !== undefined && UNKNOWN_WORD.test(result.stderr)) return this.run(earlier, operand);
    const ending = `${program} ended with ${result.signal ?? `status ${result.exitCode}`}`;
    return { ok: false, text: lastLines(result.stderr) || ending };
  }
}

/** Nix puts the cause after the trace. */
function lastLines(log: string): string {
  const lines = stripVTControlCharacters(log).match(/^[ \t]*\S.*/gm) ?? [];
  return lines
    .slice(-LOG_LINES)
    .map((line) => shortened(line, 1000))
    .join("\n");
}

/** What evaluation tells of one derivation, beyond its .drv file. */
export interface Description {
  /** The attribute that it has in a set of derivations, else "". */
  key: string;
  drvPath: string;
  /** Its outPath. Under that name, Nix would print the path in place of the whole set. */
  output: string;
  /** The derivations in passthru.tests. `drvPath` is null for one that does not evaluate. */
  tests: { name: string; drvPath: string | null }[];
  /** Those of the wanted names that are attributes and derivations. */
  attributes: { name: string; drvPath: string | null }[];
}

const NEEDS_BUILD = /'allow-import-from-derivation' is disabled|unable to start any build/i;

/** `names` are the attributes to look for beside passthru.tests. */
export async function evaluate(
  nix: Nix,
  installable: string,
  names: readonly string[],
): Promise<Description[]> {
  const { file, expr } = nix.options;
  const source = file !== undefined ? ["--file", file] : expr !== undefined ? ["--expr", expr] : [];
  const label = [file ?? (expr === undefined ? "" : "the expression"), installable].join(" ").trim();
  const attempt = (forceTests: boolean): ReturnType<Nix["run"]> => {
    const apply = describeFunction(names, argumentSet(nix), forceTests);
    // `nix eval` takes no ^outputs, and all outputs share their proofs.
    const operand = installable.replace(/\^(?:\*|[\w,+-]+)$/, "");
    return nix.run(["eval", "--json", "--no-write-lock-file", ...source, "--apply", apply], operand);
  };

  // tryEval does not catch every error, and one broken test must not hide the package's proofs.
  let result = await attempt(true);
  if (!result.ok) result = await attempt(false);
  if (!result.ok) {
    const hint = NEEDS_BUILD.test(result.text)
      ? "\nThe audit never builds, and this needs import-from-derivation. Run `nix path-info --derivation` on it, and audit that .drv file."
      : "";
    throw new ProbeError(`cannot evaluate ${label}:\n${result.text}${hint}`);
  }
  const descriptions: unknown = tryParseJson(result.text);
  if (!Array.isArray(descriptions)) throw new ProbeError(`Nix gave no JSON list for ${label}`);
  if (descriptions.length === 0)
    throw new ProbeError(`${label} is not a derivation, nor a set or list of them`);
  return descriptions;
}

/** Nix hands --arg to the functions along an attribute path, but not to one at its end. */
function argumentSet({ flags }: Nix): string {
  const values = new Map<string, string>();
  for (const [flag, name = "", value = ""] of flags) {
    if (flag === "--arg") values.set(name, `(${value}\n)`);
    if (flag === "--argstr") values.set(name, nixString(value));
  }
  return `{ ${[...values].map(([name, value]) => `${nixString(name)} = ${value};`).join(" ")} }`;
}

/** A Nix function for `nix eval --apply`, from a value to its Descriptions. `args` is a Nix set. */
function describeFunction(names: readonly string[], args: string, forceTests: boolean): string {
  return `given:
  let
    inherit (builtins) attrNames concatMap filter isAttrs isFunction isList;
    orElse = fallback: value: let tried = builtins.tryEval value; in if tried.success then tried.value else fallback;
    isDerivation = value: isAttrs value && value.type or null == "derivation";
    entry = name: test: { inherit name; drvPath = ${forceTests ? "orElse null test.drvPath" : "null"}; };

    testsIn = depth: path: value:
      let name = if path == [ ] then "tests" else builtins.concatStringsSep "." path; in
      if orElse null (isDerivation value) == null then [ { inherit name; drvPath = null; } ]
      else if isDerivation value then [ (entry name value) ]
      else if isAttrs value && depth < 8 then
        concatMap (key: testsIn (depth + 1) (path ++ [ key ]) value.\${key}) (attrNames value)
      else [ ];

    describe = key: value: {
      inherit key;
      inherit (value) drvPath;
      output = value.outPath;
      tests = testsIn 0 [ ] (value.passthru.tests or value.tests or { });
      attributes = map (name: entry name value.\${name})
        (filter (name: orElse false (isDerivation (value.\${name} or null))) [ ${names.map(nixString).join(" ")} ]);
    };

    membersOf = prefix: set: concatMap (key:
      let value = set.\${key}; in
      if isDerivation value then [ (describe (prefix + key) value) ]
      else if isAttrs value && value.recurseForDerivations or false then membersOf "\${prefix}\${key}." value
      else [ ]) (attrNames set);

    value = if isFunction given then given (builtins.intersectAttrs (builtins.functionArgs given) ${args}) else given;
  in
  if isDerivation value then [ (describe "" value) ]
  else if isAttrs value then membersOf "" value
  else if isList value then membersOf "" (builtins.listToAttrs (builtins.genList
    (index: { name = toString index; value = builtins.elemAt value index; }) (builtins.length value)))
  else [ ]`;
}
