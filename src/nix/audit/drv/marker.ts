import { ProbeError } from "../../../support/errors.js";

/** See "Markers" in docs/nix-reference.md. Only the fields that nothing else in the file can tell. */
export type Marker =
  | { role: "hook"; program: string }
  | { role: "check" }
  | { role: "config"; digests: Map<string, unknown> }
  | { role: "proven"; proofs: string[]; waived: Map<string, string> };

export function readMarker(attribute: unknown, path: string): Marker | undefined {
  const marker = typeof attribute === "string" ? parseJson(attribute) : attribute;
  // Someone else's attribute may have the same name.
  if (!isRecord(marker) || typeof marker.version !== "number" || typeof marker.role !== "string")
    return undefined;
  if (marker.version !== 1) {
    throw new ProbeError(
      `${path} has a marker of version ${marker.version}; audit it with the probe of the release that made it`,
    );
  }
  const { role, program, hooks, proofs, waived } = marker;
  if (role === "hook" && typeof program === "string") return { role, program };
  if (role === "check" || role === "proof") return { role: "check" };
  if (role === "config") return { role, digests: new Map(Object.entries(isRecord(hooks) ? hooks : {})) };
  if (role !== "proven") return undefined;
  return {
    role,
    proofs: Array.isArray(proofs) ? proofs.filter((name) => typeof name === "string") : [],
    waived: new Map(Object.entries(isRecord(waived) ? waived : {}).map(([name, why]) => [name, textOf(why)])),
  };
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "no reason given";
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function recordsOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
