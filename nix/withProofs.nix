{
  bindProofs,
  strings,
  types,
}:
subject: proofs:
let
  inherit (builtins) attrNames filter head;

  fail = message: throw "hookproof: withProofs: ${message}";

  # A proof becomes a derivation attribute, and so a variable of the builder. These already mean something
  # to Nix, to the builder or on the result.
  reserved = builtins.concatStringsSep "|" [
    "name|system|builder|args|outputs|output(Hash.*|Name|Specified)|outPath|drvPath|drvAttrs"
    "(dis)?allowed(References|Requisites)|allowSubstitutes|preferLocalBuild|requiredSystemFeatures"
    "passAsFile|impureEnvVars|exportReferencesGraph|type|all|meta|passthru|override(Attrs|Derivation)?"
    "hookproof|proofs|waivedProofs|unproven"
    "PATH|HOME|PWD|TMP|TEMP|TMPDIR|TEMPDIR|TERM|SHELLOPTS|BASH.*|(NIX|LD|DYLD)_.*|__.*|.*=.*"
  ];
  isReserved =
    name: types.matches reserved name || builtins.elem name ([ "" ] ++ subject.outputs or [ "out" ]);

  isWaiver = proof: proof ? waive && attrNames proof == [ "waive" ] && types.reason.accepts proof.waive;
  isProof = proof: types.isDerivation proof || isWaiver proof;

  badNames = filter isReserved (attrNames proofs);
  badProofs = filter (name: !isProof proofs.${name}) (attrNames proofs);
in
if !(types.isDerivation subject || types.stored.accepts subject) then
  fail "the first argument must be ${types.stored.wanted}."
else if !builtins.isAttrs proofs || types.isDerivation proofs then
  fail "the second argument must name each proof, as in { NAME = derivation; }."
else if badNames != [ ] then
  fail "`${head badNames}` cannot name a proof, because a derivation has its own use for that name."
else if badProofs != [ ] then
  fail "the proof `${head badProofs}` must be a derivation, or { waive = \"REASON\"; }."
else
  bindProofs (strings.nameOf subject) subject proofs
