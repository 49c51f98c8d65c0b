// See "Markers" in docs/nix-reference.md.
import { ProbeError } from "../../../support/errors.js";
import { isJsonObject, type Json, tryParseJson } from "../../../support/json.js";
import type { Term } from "./aterm.js";
import { storeName } from "./paths.js";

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

/** An empty text stands for a field that is absent or null. */
export type CheckMarker = { role: "check"; kind: ProofKind; ignored: string[] } & Record<
  "hook" | "digest" | "caller" | "event",
  string
>;

/** `isBorrowed`: it is on another builder than its own, so it says nothing of what is built. */
export type Marker = { isBorrowed?: boolean } & (
  | CheckMarker
  | { role: "hook"; program: string }
  | { role: "config"; caller: string; digests: Map<string, string> }
  | { role: "proven"; copyOf: Map<string, string>; proofs: string[]; waived: Map<string, string> }
);

const text = (value: Json | undefined): string => (typeof value === "string" ? value : "");
const texts = (value: Json | undefined): string[] => (Array.isArray(value) ? value.map(text) : []);
const textsByName = (value: Json | undefined): Map<string, string> =>
  new Map(Object.entries(isJsonObject(value) ? value : {}).map(([name, item]) => [name, text(item)]));

export function readMarker(
  attribute: unknown,
  { builder, args, env }: Term,
  path: string,
): Marker | undefined {
  const marker = typeof attribute === "string" ? tryParseJson(attribute) : attribute;
  // Someone else's attribute may have the same name.
  if (!isJsonObject(marker) || typeof marker.version !== "number" || !marker.role) return undefined;
  if (marker.version !== 1) {
    const advice = "audit it with the probe of the release that made it";
    throw new ProbeError(`${path} has a marker of version ${marker.version}; ${advice}`);
  }
  const lacks = (script: string): boolean =>
    !builder.endsWith("/bin/bash") || storeName(args[0] ?? "") !== script;
  const { role } = marker;
  const caller = text(marker.caller);
  if (role === "hook") return { role, program: text(marker.program) };
  if (role === "config")
    return { role, caller, digests: textsByName(marker.hooks), isBorrowed: lacks("config.sh") };
  if (role === "proven") {
    const [copyOf, waived] = [textsByName(marker.copyOf), textsByName(marker.waived)];
    return { role, copyOf, waived, proofs: texts(marker.proofs), isBorrowed: lacks("copy.sh") };
  }
  const kind = text(marker.checks) as ProofKind;
  if (!Object.hasOwn(PROOF_KINDS, kind)) return undefined;
  // The builder goes by the attribute, where there is one.
  const hook = env.get("hook") ?? text(marker.hook);
  const about = { hook, caller, event: text(marker.event), digest: text(marker.digest) };
  return {
    role: "check",
    kind,
    ...about,
    ignored: texts(marker.ignored),
    isBorrowed: lacks(PROOF_KINDS[kind].script),
  };
}

/** A derivation's marker, if it has this role and is on its own builder. */
export function markerAs<Role extends Marker["role"]>(
  role: Role,
  derivation: { marker?: Marker } | undefined,
) {
  const marker = derivation?.marker;
  return marker?.role === role && !marker.isBorrowed
    ? (marker as Extract<Marker, { role: Role }>)
    : undefined;
}
