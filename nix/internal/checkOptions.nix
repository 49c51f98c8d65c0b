{
  build,
  strings,
  types,
}:
let
  inherit (types) listOf nullOr type;

  size = type "a number of bytes, or a string such as \"300K\"" (
    value: types.positiveInt.accepts value || builtins.isString value
  );
  payload = type "a JSON file in the store, or the event as an attribute set" (
    value: types.stored.accepts value || builtins.isAttrs value
  );
  assignment = type "a string such as \"NAME=value\"" (types.matches "[^=]+=.*");
  decision = type "\"deny\" or \"allow\"" (types.matches "deny|allow");
in
{
  subject = {
    hook = types.stored;
    name = nullOr types.string // { default = null; };
  };

  drain = {
    args = listOf types.word // { default = [ ]; };
    env = types.variablesOf types.word // { default = { }; };
    envCases = listOf assignment // { default = [ ]; };
    path = types.packages // { default = [ ]; };
    sizes = listOf size // { default = [ ]; };
    timeout = nullOr types.seconds // { default = null; };
  };

  contract = {
    caller = nullOr types.string // { default = null; };
    event = nullOr types.string // { default = null; };
    matcher = nullOr types.string // { default = null; };
    payload = nullOr payload // { default = null; };
    expect = nullOr decision // { default = null; };
    ignore = listOf types.string // { default = [ ]; };
  };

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
