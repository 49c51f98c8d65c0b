{ types }:
let
  # A proof becomes a derivation attribute, and so a variable of the builder. These already mean something
  # to Nix, to the builder or on the result.
  reserved = builtins.concatStringsSep "|" [
    "name|system|builder|args|outputs|output(Hash.*|Name|Specified)|outPath|drvPath|drvAttrs"
    "(dis)?allowed(References|Requisites)|allowSubstitutes|preferLocalBuild|requiredSystemFeatures"
    "passAsFile|impureEnvVars|exportReferencesGraph|type|all|meta|passthru|override(Attrs|Derivation)?"
    "hookproof|proofs|waivedProofs|unproven"
    "PATH|HOME|PWD|TMP|TEMP|TMPDIR|TEMPDIR|TERM|SHELLOPTS|BASH.*|(NIX|LD|DYLD)_.*|__.*|.*=.*"
  ];
in
subject: name: types.matches reserved name || builtins.elem name ([ "" ] ++ subject.outputs or [ "out" ])
