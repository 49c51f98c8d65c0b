import { createHash } from "node:crypto";
import { basename } from "node:path";
import { ProbeError } from "../../support/errors.js";
import { isInside } from "../../support/files.js";
import { isJsonObject, type Json, type JsonObject, tryParseJson, valueAt } from "../../support/json.js";
import { parseTerm, type Term } from "./aterm.js";

export interface Derivation extends Term {
  path: string;
  name: string;
  /** The variables, or with __structuredAttrs the members of its JSON. */
  attributes: ReadonlyMap<string, unknown>;
  marker: Marker;
}

export function parseDerivation(text: string, path: string): Derivation {
  const term = parseTerm(text, path);
  const stray = [...term.inputDrvs.keys(), ...term.inputSrcs].find((input) => !isStorePath(input));
  if (stray !== undefined)
    throw new ProbeError(`${path} is damaged: its input "${stray.slice(0, 200)}" is no store path`);
  const attributes = attributesOf(term, path);
  const stated = attributes.get("name");
  const name = typeof stated === "string" ? stated : storeName(path);
  return { ...term, path, name, attributes, marker: readMarker(attributes.get("hookproof"), term, path) };
}

function attributesOf({ env }: Term, path: string): ReadonlyMap<string, unknown> {
  const json = env.get("__json");
  if (json === undefined) return env;
  const structured = tryParseJson(json);
  if (!isJsonObject(structured)) throw new ProbeError(`${path} is damaged: its __json is not a JSON object`);
  return new Map(Object.entries(structured));
}

/** A field of the job that nix/internal/config/configJob.nix writes, for what the marker does not say. */
export function jobField({ env }: Derivation, name: string): Json | undefined {
  return valueAt(tryParseJson(env.get("job") ?? ""), [name]);
}

/** How an output is spelled in the derivations that use it. */
export function outputPath({ outputs, path }: Derivation, output: string): string {
  return outputs.get(output)?.path || inputPlaceholder(path, output);
}

// See "Markers" in docs/nix.md.

/** Each kind of proof that hookproof makes, and the script of nix/builders that runs it. */
export const PROOF_KINDS = {
  drain: { words: "drain check", script: "check.sh" },
  all: { words: "contract check", script: "check.sh" },
  shellcheck: { words: "ShellCheck run", script: "shellcheck.sh" },
  commands: { words: "command check", script: "commands.sh" },
  config: { words: "config check", script: "registered.sh" },
  registered: { words: "check of one hook", script: "registered.sh" },
};
export type ProofKind = keyof typeof PROOF_KINDS;

const OTHER_SCRIPTS: Readonly<Record<string, string>> = { config: "config.sh", proven: "copy.sh" };

export type Marker = ReturnType<typeof readMarker>;

const text = (value: Json | undefined): string => (typeof value === "string" ? value : "");
const texts = (value: Json | undefined): string[] => (Array.isArray(value) ? value.map(text) : []);
const textsByName = (value: Json | undefined): Map<string, string> =>
  new Map(Object.entries(isJsonObject(value) ? value : {}).map(([name, item]) => [name, text(item)]));

/** Every field is there for any derivation, and is empty where its marker lacks it or it has none. */
function readMarker(attribute: unknown, { builder, args, env }: Term, path: string) {
  const given = typeof attribute === "string" ? tryParseJson(attribute) : attribute;
  // Someone else's attribute may have the same name.
  const fields: JsonObject =
    isJsonObject(given) && typeof given.version === "number" && given.role ? given : { version: 1 };
  if (fields.version !== 1) {
    const advice = "audit it with the probe of the release that made it";
    throw new ProbeError(`${path} has a marker of version ${fields.version}; ${advice}`);
  }
  const kind = (Object.keys(PROOF_KINDS) as ProofKind[]).find((known) => known === fields.checks);
  const statedRole = kind
    ? "check"
    : (["hook", "config", "proven"] as const).find((known) => known === fields.role);
  const script = kind ? PROOF_KINDS[kind].script : OTHER_SCRIPTS[statedRole ?? ""];
  const isBorrowed =
    script !== undefined && !(builder.endsWith("/bin/bash") && storeName(args[0] ?? "") === script);
  // On another builder than its own, a marker says nothing of what is built.
  const role = isBorrowed ? undefined : statedRole;
  return {
    role,
    statedRole,
    kind: role && kind,
    copyOf: textsByName(role === "proven" ? fields.copyOf : null),
    // The builder goes by the attribute, where there is one.
    hook: env.get("hook") ?? text(fields.hook),
    program: text(fields.program),
    caller: text(fields.caller),
    event: text(fields.event),
    ignored: texts(fields.ignored),
    digest: text(fields.digest),
    digests: textsByName(fields.hooks),
    proofs: texts(fields.proofs),
    waived: textsByName(fields.waived),
  };
}

const ALPHABET = "0123456789abcdfghijklmnpqrsvwxyz";
const HASH_LENGTH = 32;
const STORE_PATH = /^((?:\/[^/]+)*?\/[0-9a-df-np-sv-z]{32}-[\w+.?=-]+)(\/.*)?$/s;

/** Splits a path at the end of its store path, whichever folder the store is in. */
export function splitStorePath(path: string): { top: string; rest: string } | undefined {
  const [, top, rest = ""] = (path.length <= 4096 && STORE_PATH.exec(path)) || [];
  return top === undefined ? undefined : { top, rest };
}

export function isStorePath(path: string): boolean {
  return splitStorePath(path)?.rest === "";
}

/** "hello" for /nix/store/HASH-hello.drv. */
export function storeName(path: string): string {
  return (isStorePath(path) ? basename(path).slice(HASH_LENGTH + 1) : basename(path)).replace(/\.drv$/, "");
}

/** What is left of `path` within `folder`: "" for the folder itself. A `..` could lead anywhere. */
export function pathWithin(folder: string, path: string): string | undefined {
  if (!isInside(path, folder)) return undefined;
  const parts = path.slice(folder.length).split("/");
  return parts.includes("..") ? undefined : parts.filter((part) => part !== "" && part !== ".").join("/");
}

/** What stands for a content-addressed output in the derivations that use it. */
function inputPlaceholder(drvPath: string, output: string): string {
  const name = output === "out" ? storeName(drvPath) : `${storeName(drvPath)}-${output}`;
  const text = `nix-upstream-output:${basename(drvPath).slice(0, HASH_LENGTH)}:${name}`;
  // Nix's base 32 reads a hash as one little-endian number.
  const number = BigInt(`0x${createHash("sha256").update(text).digest().reverse().toString("hex")}`);
  const digits = [...number.toString(32).padStart(52, "0")];
  return `/${digits.map((digit) => ALPHABET[Number.parseInt(digit, 32)]).join("")}`;
}
