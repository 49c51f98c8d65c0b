/** What evaluation tells of one derivation, beyond its .drv file. */
export interface Description {
  /** The attribute that it has in a set of derivations, else "". */
  key: string;
  drvPath: string;
  /** Its outPath. Under that name, Nix would print the path in place of the whole set. */
  output: string;
  /** The derivations in passthru.tests. `drvPath` is null for one that does not evaluate. */
  tests: { name: string; drvPath: string | null }[];
  /** Those of the wanted names that are attributes and derivations. */
  attributes: { name: string; drvPath: string | null }[];
}

export function nixString(text: string): string {
  return `"${text.replace(/["\\$]/g, "\\$&").replaceAll("\r", "\\r")}"`;
}

/** A Nix function for `nix eval --apply`, from a value to its Descriptions. `args` is a Nix set. */
export function describeFunction(names: readonly string[], args: string, forceTests: boolean): string {
  return `given:
  let
    inherit (builtins) attrNames concatMap filter isAttrs isFunction isList;
    orElse = fallback: value: let tried = builtins.tryEval value; in if tried.success then tried.value else fallback;
    isDerivation = value: isAttrs value && value.type or null == "derivation";
    entry = name: test: { inherit name; drvPath = ${forceTests ? "orElse null test.drvPath" : "null"}; };

    testsIn = depth: path: value:
      let name = if path == [ ] then "tests" else builtins.concatStringsSep "." path; in
      if orElse null (isDerivation value) == null then [ { inherit name; drvPath = null; } ]
      else if isDerivation value then [ (entry name value) ]
      else if isAttrs value && depth < 8 then
        concatMap (key: testsIn (depth + 1) (path ++ [ key ]) value.\${key}) (attrNames value)
      else [ ];

    describe = key: value: {
      inherit key;
      inherit (value) drvPath;
      output = value.outPath;
      tests = testsIn 0 [ ] (value.passthru.tests or value.tests or { });
      attributes = map (name: entry name value.\${name})
        (filter (name: orElse false (isDerivation (value.\${name} or null))) [ ${names.map(nixString).join(" ")} ]);
    };

    membersOf = prefix: set: concatMap (key:
      let value = set.\${key}; in
      if isDerivation value then [ (describe (prefix + key) value) ]
      else if isAttrs value && value.recurseForDerivations or false then membersOf "\${prefix}\${key}." value
      else [ ]) (attrNames set);

    value = if isFunction given then given (builtins.intersectAttrs (builtins.functionArgs given) ${args}) else given;
  in
  if isDerivation value then [ (describe "" value) ]
  else if isAttrs value then membersOf "" value
  else if isList value then membersOf "" (builtins.listToAttrs (builtins.genList
    (index: { name = toString index; value = builtins.elemAt value index; }) (builtins.length value)))
  else [ ]`;
}
