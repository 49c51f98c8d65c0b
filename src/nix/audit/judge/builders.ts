/**
 * The SHA-256 of each script of nix/builders that a proof rests on. A test asks for a new line when one
 * changes. Keep the lines of released versions, so that what they built can still be audited.
 */
export const KNOWN_BUILDERS: Readonly<Record<string, readonly string[]>> = {
  "check.sh": ["9dc78580cb6f9f87be7cb89e1058a0a1889a157f07dc1f5818df6bfdd49004bb"],
  "commands.sh": ["a3dbd5f6869bd2dd1c5bffb605262bb49659e055abf7879313f754c02dd476d1"],
  "config.sh": ["c6b5414f36c64db2876d48a551b15096c8992488b15f714cd3de3cbb9349c708"],
  "copy.sh": ["086a630705342a3788cc5905ce8c0f27bbd4f11448681a4ac0594e1b45df9d9b"],
  "find-program.sh": ["caf09353a7d56e51c0e37a9a0be6d2fcfa0c3d5633abae070cd6154cb432ba5b"],
  "registered.sh": ["aaab8387aded4ce12bbe8e59001a751df6f7418b9378b400bb573fe53f968aea"],
  "shellcheck.sh": ["c7c2badcdd0c774bec687ed9f3984b37268d6b966a742aea545e9fd55005cd6f"],
};
