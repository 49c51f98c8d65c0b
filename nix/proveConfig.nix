{
  hookEntries,
  provenConfig,
  readOptions,
  sets,
  strings,
  types,
  verdicts,
}:
let
  inherit (types) nullOr type;

  isHomePath = path: types.matches "[^/~].*" path && !builtins.elem ".." (strings.splitOn "/" path);
  homeFiles = type "an attribute set of paths from the home, such as { \".config/hooks/x\" = ./x; }" (
    value: builtins.isAttrs value && builtins.all isHomePath (builtins.attrNames value)
  );

  spec = hookEntries.judging // {
    caller = hookEntries.caller;
    settings = type "an attribute set, or ${types.stored.wanted}" (
      value: sets.isRecord value || types.stored.accepts value
    );
    name = nullOr types.fileName // { default = null; };
    path = types.packages // { default = [ ]; };
    env = types.variablesOf types.word // { default = { }; };
    homeFiles = homeFiles // { default = { }; };
    homeDirectory = nullOr (type "an absolute path as a string" (types.matches "(/[^/]+)+")) // { default = null; };
    project = nullOr types.stored // { default = null; };
    pins = nullOr types.stored // { default = null; };
    hooks = types.listOf types.attrs // { default = [ ]; };
    waivers = types.listOf types.attrs // { default = [ ]; };
  };

  fileSpec = {
    source = types.stored;
    executable = nullOr types.bool // { default = null; };
    recursive = types.bool // { default = true; };
  };
  readFile =
    path: file:
    readOptions "proveConfig: homeFiles.\"${path}\"" fileSpec (if sets.isRecord file then file else { source = file; });
in
given:
let
  options = readOptions "proveConfig" spec given;
  provenWith = more: provenConfig (
    options
    // hookEntries.read "proveConfig" options
    // {
      cases = hookEntries.withPins options;
      settlingCases = options.cases;
      agents = hookEntries.agentsOf options;
      homeFiles = builtins.mapAttrs readFile options.homeFiles;
    }
    // more
  );
  inherit (provenWith { }) result;
  inherit (provenWith { defersRefusal = true; }) listing;
in
result // { report = (verdicts { of = "config"; prefix = ""; } [ listing ]).reportOf result; }
