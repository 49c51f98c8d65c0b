# A derivation built by one script of ../builders. Values reach the script as arguments, variables or
# files, and are never spliced into its text.
{ build, strings }:
{
  script,
  args ? [ ],
  tools ? [ ],
  # What the derivation is, for readers of its .drv file. See "Markers" in docs/nix.md.
  marker ? null,
  # Attributes whose names the user chose.
  proofs ? { },
  ...
}@attributes:
derivation (
  proofs
  // {
    inherit (build) system;
    builder = build.shell;
    args = [ script ] ++ args;
    PATH = strings.searchPath (strings.binFolders (tools ++ [ build.coreutils ]) ++ [ (dirOf build.shell) ]);
  }
  // (if marker == null then { } else { hookproof = builtins.toJSON ({ version = 1; } // marker); })
  // removeAttrs attributes [
    "script"
    "args"
    "tools"
    "marker"
    "proofs"
  ]
)
