/**
 * The SHA-256 of each script of nix/builders that a proof rests on. A test asks for a new line when one
 * changes. Keep the lines of released versions, so that what they built can still be audited.
 */
export const KNOWN_BUILDERS: Readonly<Record<string, readonly string[]>> = {
  "check.sh": ["9dc78580cb6f9f87be7cb89e1058a0a1889a157f07dc1f5818df6bfdd49004bb"],
  "copy.sh": ["086a630705342a3788cc5905ce8c0f27bbd4f11448681a4ac0594e1b45df9d9b"],
  "find-program.sh": ["caf09353a7d56e51c0e37a9a0be6d2fcfa0c3d5633abae070cd6154cb432ba5b"],
};
