{
  build,
  optionSchema,
  strings,
  types,
}:
let
  inherit (types) listOf nullOr;
  inherit (optionSchema) probeOptions;
in
{
  subject = {
    hook = types.stored;
    name = nullOr types.string // { default = null; };
  };

  drain = probeOptions [ "env" "envCases" "sizes" "timeout" ] // {
    args = listOf types.word // { default = [ ]; };
    path = types.packages // { default = [ ]; };
    standIns = listOf (types.type "a program's name, or its absolute path" (types.matches "[^/]+|/.*[^/]")) // { default = [ ]; };
  };

  contract = probeOptions [ "caller" "event" "expect" "failOn" "ignore" "matcher" "payload" "platforms" ];

  # The hook's PATH in a check: the declared packages, then what any machine that runs hooks has.
  searchPath =
    packages:
    strings.searchPath (
      strings.binFolders packages
      ++ [ (dirOf build.shell) ]
      ++ strings.binFolders [
        build.coreutils
        build.findutils
        build.gawk
        build.gnugrep
        build.gnused
      ]
    );
}
