# The entries of `hooks` and `waivers`: settings and excuses for the hooks that their `match` fits.
{
  callers,
  checkOptions,
  optionSchema,
  readOptions,
  sets,
  strings,
  types,
}:
let
  inherit (sets) toList withoutNulls;
  inherit (types) listOf nullOr type;
  inherit (optionSchema) findingCode ruleOptions;

  optional = inner: nullOr inner // { default = null; };

  caller = types.oneOf callers.names;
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

  spelt = text: " ${toString (strings.wordsOf text)} ";
in
{
  inherit caller;

  # What every function that proves a whole config takes. The build checks a case's keys.
  judging = ruleOptions [ "failOn" "platforms" ] // {
    inherit (checkOptions.drain) standIns;
    cases = listOf types.attrs // { default = [ ]; };
    agent = optional (type "the package of an agent, or a list of them" (value: types.packages.accepts (toList value)));
  };
  withPins = { cases, pins, ... }: cases ++ sets.optional (pins != null) { pinsIn = strings.stored pins; };
  agentsOf = { agent, ... }: builtins.filter (one: one != null) (toList agent);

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
