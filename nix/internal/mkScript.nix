# mkBashBin and mkHook. They differ in the default of `hookStdin`, and a hook is proven even without it.
{
  bindProofs,
  proveHook,
  readOptions,
  runBuilder,
  scriptHead,
  scriptOptions,
  scriptProofs,
  strings,
  types,
}:
{ where, alwaysHook }:
let
  inherit (types) listOf type;

  stdinSetting = type "true, false or { cap, failClosed, idleSeconds }" (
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
    extraShellCheckFlags = listOf types.word // { default = [ ]; };
    allowedCommands = listOf types.string // { default = [ ]; };
    waive = types.attrs // { default = { }; };
  };
in
given:
let
  options = readOptions where spec given;
  name = strings.storeName options.name;
  head = scriptHead where options;
  proofsOf = scriptProofs where options head.settings;

  script =
    attributes:
    runBuilder (
      {
        script = ../builders/script.sh;
        program = options.name;
        head = head.text;
        body = "${options.text}\n";
        passAsFile = [
          "head"
          "body"
        ];
      }
      // attributes
    );

  unproven = script { name = "${name}-unproven"; } // {
    inherit (options) passthru;
    meta = { mainProgram = options.name; } // options.meta;
  };
in
if alwaysHook || options.hookStdin != false then
  proveHook where options proofsOf (_: script)
else if options.probe != { } then
  throw "hookproof: ${where}: `probe` has no effect without `hookStdin`. Use mkHook."
else
  bindProofs name unproven (proofsOf unproven)
