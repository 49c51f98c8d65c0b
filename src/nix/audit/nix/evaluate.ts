import type { AuditOptions } from "../../../model/options.js";
import { ProbeError } from "../../../support/errors.js";
import { tryParseJson } from "../../../support/json.js";
import { type Description, describeFunction, nixString } from "./describe.js";
import type { Nix } from "./run.js";

const NEEDS_BUILD = /'allow-import-from-derivation' is disabled|unable to start any build/i;

/** `names` are the attributes to look for beside passthru.tests. */
export async function evaluate(
  nix: Nix,
  installable: string,
  { file, expr }: AuditOptions,
  names: readonly string[],
): Promise<Description[]> {
  const source = file !== undefined ? ["--file", file] : expr !== undefined ? ["--expr", expr] : [];
  const label = [file ?? (expr === undefined ? "" : "the expression"), installable].join(" ").trim();
  const attempt = (forceTests: boolean): ReturnType<Nix["run"]> => {
    const apply = describeFunction(names, argumentSet(nix), forceTests);
    // `nix eval` takes no ^outputs, and all outputs share their proofs.
    const operand = installable.replace(/\^(?:\*|[\w,+-]+)$/, "");
    return nix.run(["eval", "--json", "--no-write-lock-file", ...source, "--apply", apply], [operand]);
  };

  // tryEval does not catch every error, and one broken test must not hide the package's proofs.
  let result = await attempt(true);
  if (!result.ok) result = await attempt(false);
  if (!result.ok) {
    const hint = NEEDS_BUILD.test(result.log)
      ? "\nThe audit never builds, and this needs import-from-derivation. Run `nix path-info --derivation` on it, and audit that .drv file."
      : "";
    throw new ProbeError(`cannot evaluate ${label}:\n${result.log}${hint}`);
  }
  const descriptions: unknown = tryParseJson(result.stdout);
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
