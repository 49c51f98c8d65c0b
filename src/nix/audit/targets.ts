import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { AuditOptions } from "../../model/options.js";
import { messageOf, ProbeError } from "../../support/errors.js";
import { readStart } from "../../support/read-start.js";
import { type Derivation, outputPath } from "./drv/derivation.js";
import { isStorePath, storeName } from "./drv/paths.js";
import { deriverOf, followToStore } from "./nix/deriver.js";
import type { Description } from "./nix/describe.js";
import { evaluate } from "./nix/evaluate.js";
import type { Nix } from "./nix/run.js";
import type { Store } from "./nix/store.js";

/** A derivation to audit, with what is known of it beyond its .drv file. */
export interface Subject {
  label: string;
  derivation: Derivation;
  description?: Description;
  /** The one file that was asked about, within the output of that name. */
  file?: { output: string; path: string };
}

interface Context {
  nix: Nix;
  store: Store;
  options: AuditOptions;
  /** The attributes that may be proofs. */
  names: readonly string[];
}

/** The derivations that one word of the command line stands for. */
export async function resolveTarget(word: string, context: Context): Promise<Subject[]> {
  const { store, options } = context;
  if (options.file !== undefined || options.expr !== undefined) return evaluated(word, context);
  if (/#|^[a-z+]+:/.test(word) && !existsSync(word)) return evaluated(word, context);

  const path = word.replace(/(?<=\.drv)[\^!](?:\*|[\w,+-]+)$/, "");
  const stored = followToStore(path);
  if (stored?.rest === "" && stored.top.endsWith(".drv"))
    return [{ label: word, derivation: await store.open(stored.top) }];
  if (stored !== undefined && !path.endsWith(".drv") && !existsSync(join(path, "flake.nix")))
    return [await built(word, stored, context)];

  const isFile = readStart(path, 0) !== undefined;
  if (isFile && path.endsWith(".nix")) throw new ProbeError(`${word} is a Nix file; give it as -f ${word}`);
  // Nix would look for a missing `result` in the flake registry.
  const mustExist = /^(?:\.{0,2}\/[^?^]*|result(?:-\w+)?|.*\.drv)$/s.test(path) && !isStorePath(path);
  if (mustExist && !existsSync(path)) throw new ProbeError(`${word}: no such file`);
  if (!isFile && !path.endsWith(".drv")) return evaluated(word, context);
  return [{ label: word, derivation: await store.open(resolve(path)) }];
}

async function evaluated(word: string, { nix, store, options, names }: Context): Promise<Subject[]> {
  const targets: Subject[] = [];
  for (const description of await evaluate(nix, word, options, names)) {
    const label = [word, description.key].filter(Boolean).join(".") || (options.file ?? "the expression");
    const { drvPath, output } = description;
    if (typeof drvPath !== "string" || !isStorePath(drvPath))
      throw new ProbeError(`${label} has a drvPath that is no store path`);
    const derivation = await store.derivation(drvPath);
    // `nix build` goes by drvPath, and "${package}" by outPath.
    if (![...derivation.outputs.keys()].some((name) => outputPath(derivation, name) === output))
      throw new ProbeError(`${label} ships ${output}, which is no output of its own ${drvPath}`);
    targets.push({ label, derivation, description });
  }
  return targets;
}

async function built(
  label: string,
  { top, rest }: { top: string; rest: string },
  { nix, store }: Context,
): Promise<Subject> {
  const { path, deriver } = await deriverOf(nix, top);
  const derivation = await store.derivation(deriver).catch((error: unknown) => {
    throw new ProbeError(
      `${basename(path)} was built from a .drv file that is not here; audit the attribute that gives it\n${messageOf(error)}`,
    );
  });
  const output = outputAt(derivation, path);
  if (output === undefined) throw new ProbeError(`${path} is no output of its recorded deriver ${deriver}`);
  return { label, derivation, file: rest === "" ? undefined : { output, path: rest.slice(1) } };
}

function outputAt({ outputs, name }: Derivation, path: string): string | undefined {
  for (const [output, { path: known }] of outputs) {
    // A content-addressed output has no path in its .drv file, only a name.
    const fullName = output === "out" ? name : `${name}-${output}`;
    if (known === "" ? storeName(path) === fullName : known === path) return output;
  }
  return undefined;
}
