# The entries of `hooks` and `waivers`: settings and excuses for the hooks that their `match` fits.
{
  checkOptions,
  readOptions,
  sets,
  strings,
  types,
}:
let
  inherit (types) listOf nullOr type;
  inherit (import ../optionSchema.nix) findingCode ruleOptions;

  optional = inner: nullOr inner // { default = null; };
  withoutNulls = sets.filterAttrs (_: value: value != null);

  callers = builtins.concatStringsSep "|" (builtins.fromJSON (builtins.readFile ../callers.generated.json)).names;
  caller = type "one of ${builtins.replaceStrings [ "|" ] [ ", " ] callers}" (types.matches callers);
  command = type "a package, or words of the command" (
    value: types.isStringLike value && strings.wordsOf (strings.from value) != [ ]
  );

  matchSpec = builtins.mapAttrs (_: optional) {
    inherit caller command;
    config = types.string;
    event = types.string;
    matcher = types.string;
  };

  specs = {
    hooks = ruleOptions [ "allow" "ask" "checks" "deny" "env" "envCases" "failOn" "payload" "platforms" "sizes" "timeout" ] // {
      inherit (checkOptions.drain) path;
      match = types.attrs // { default = { }; };
      allowedCommands = listOf types.string // { default = [ ]; };
    };
    waivers = {
      match = types.attrs // { default = { }; };
      code = optional findingCode;
      reason = types.reason;
    };
  };

  readEntry =
    where: spec: given:
    let
      entry = readOptions where spec given;
      match = withoutNulls (readOptions "${where}: match" matchSpec entry.match);
    in
    entry // { match = builtins.mapAttrs (_: value: builtins.unsafeDiscardStringContext (strings.from value)) match; };

  listed = value: if builtins.isList value then value else [ value ];
  spelt = text: " ${toString (strings.wordsOf text)} ";
in
{
  inherit caller;

  # What every function that proves a whole config takes. The build checks a case's keys.
  judging = ruleOptions [ "failOn" "platforms" ] // {
    inherit (checkOptions.drain) standIns;
    cases = listOf types.attrs // { default = [ ]; };
    agent = optional (type "the package of an agent, or a list of them" (value: types.packages.accepts (listed value)));
  };
  withPins = { cases, pins, ... }: cases ++ sets.optional (pins != null) { pinsIn = strings.stored pins; };
  agentsOf = { agent, ... }: builtins.filter (one: one != null) (listed agent);

  read =
    where: given:
    let
      ofAll = withoutNulls { inherit (given) failOn platforms; };
      lists = given // { hooks = sets.optional (ofAll != { }) ofAll ++ given.hooks; };
    in
    builtins.mapAttrs (list: spec: map (readEntry "${where}: ${list}" spec) lists.${list}) specs;

  # As src/nix/build/config/job.ts does it. A key that `facts` lacks does not fit.
  fits =
    facts:
    { match, ... }:
    builtins.all (
      key:
      facts ? ${key}
      && (if key == "command" then strings.hasInfix (spelt match.command) (spelt facts.command) else facts.${key} == match.${key})
    ) (builtins.attrNames match);

  ruleForJob =
    rule:
    withoutNulls rule
    // {
      path = strings.binFolders rule.path;
      env = builtins.mapAttrs (_: strings.from) rule.env;
    };
}
