# mkBashBin and mkHook. They differ in the default of `hookStdin`, and a hook is proven even without it.
{
  proveHook,
  readOptions,
  runBuilder,
  scriptHead,
  scriptOptions,
  strings,
  types,
}:
{ where, alwaysHook }:
let
  inherit (types) listOf type;

  stdinSetting = type "true, false or { cap, idleSeconds }" (
    value: builtins.isBool value || builtins.isAttrs value
  );

  spec = scriptOptions // {
    text = types.string;
    hookStdin = stdinSetting // { default = alwaysHook; };
    bashOptions = listOf (type "the name of a `set -o` option" (types.matches "[a-z-]+")) // {
      default = [
        "errexit"
        "nounset"
        "pipefail"
      ];
    };
    excludeShellChecks = listOf types.string // { default = [ ]; };
    extraShellCheckFlags = listOf types.string // { default = [ ]; };
  };
in
given:
let
  options = readOptions where spec given;

  script =
    attributes:
    runBuilder (
      {
        script = ../builders/script.sh;
        program = options.name;
        head = scriptHead where options;
        body = "${options.text}\n";
        passAsFile = [
          "head"
          "body"
        ];
      }
      // attributes
    );

  plain = script { name = strings.storeName options.name; };
in
if alwaysHook || options.hookStdin != false then
  proveHook where options (_: script)
else if options.probe != { } then
  throw "hookproof: ${where}: `probe` has no effect without `hookStdin`. Use mkHook."
else
  plain
  // options.passthru
  // {
    inherit (options) passthru;
    meta = { mainProgram = options.name; } // options.meta;
  }
