# Binds the tests that `names` selects, or with null all of them. A nested test is called "set.test".
{
  isReservedName,
  sets,
  strings,
  types,
  withProofs,
}:
where: names: package:
let
  inherit (builtins) any concatStringsSep filter;

  fail = message: throw "hookproof: ${where}: ${message}";
  nameOf = path: if path == [ ] then "tests" else concatStringsSep "." path;
  isWithin = inner: outer: strings.hasPrefix "${outer}." "${inner}.";

  # A test that was not asked for is never evaluated: it may be broken, or for another platform.
  isChosen = path: names == null || any (isWithin (nameOf path)) names;
  leadsToChosen = path: path == [ ] || isChosen path || any (name: isWithin name (nameOf path)) names;

  testsUnder =
    path: value:
    if !leadsToChosen path then
      [ ]
    else if types.isDerivation value then
      sets.optional (isChosen path) (sets.pair (nameOf path) value)
    else if builtins.isList value then
      builtins.concatLists (sets.imap (index: testsUnder (path ++ [ (toString (index - 1)) ])) value)
    else if builtins.isAttrs value then
      sets.concatMapAttrs (key: testsUnder (path ++ [ key ])) value
    # callPackage and recurseIntoAttrs leave these in a set.
    else if value == null || builtins.isBool value || builtins.isFunction value then
      [ ]
    else
      fail "the test `${nameOf path}` of ${package.name} is not a derivation.";

  tests = testsUnder [ ] (package.passthru.tests or package.tests or { });
  unknown = filter (name: !any (test: isWithin test.name name) tests) (if names == null then [ ] else names);

  proofName = name: if isReservedName package name then "tests.${builtins.replaceStrings [ "=" ] [ "_" ] name}" else name;
  proofs = builtins.listToAttrs (map (test: sets.pair (proofName test.name) test.value) tests);
in
if !types.isDerivation package then
  fail "wanted a package, not this ${builtins.typeOf package}."
else if unknown != [ ] then
  fail "${package.name} has no test `${builtins.head unknown}` in passthru.tests."
else if tests == [ ] then
  fail "${package.name} has no passthru.tests, so nothing would be proven."
else if builtins.length (builtins.attrNames proofs) != builtins.length tests then
  fail "two tests of ${package.name} have one name, once nested sets are joined with dots."
else
  withProofs package proofs
