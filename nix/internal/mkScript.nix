# mkBashBin and mkHook. They differ in the default of `hookStdin`, and a hook is proven even without it.
{
  bindProofs,
  build,
  proveHook,
  readOptions,
  runBuilder,
  scriptHead,
  scriptOptions,
  scriptProofs,
  sets,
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
    checkPhase = types.nullOr types.string // { default = null; };
    derivationArgs = types.attrs // { default = { }; };
    waive = types.attrs // { default = { }; };
  };
in
given:
let
  read = readOptions where spec given;
  extra = read.derivationArgs;
  options = read // {
    meta = extra.meta or { } // read.meta;
    passthru = extra.passthru or { } // read.passthru;
    # As in writeShellApplication, it takes ShellCheck's place.
    waive = (if read.checkPhase == null then { } else { shellChecked = "checkPhase takes its place"; }) // read.waive;
  };
  clashes = builtins.attrNames (sets.only [ "args" "builder" "name" "outputs" "PATH" "system" ] extra);
  phases = sets.withoutNulls { inherit (read) checkPhase; } // extra.env or { } // removeAttrs extra [ "env" "meta" "passthru" ];
  phaseTools = extra.nativeBuildInputs or [ ] ++ extra.buildInputs or [ ] ++ [ build.findutils build.gawk build.gnugrep build.gnused ];
  name = strings.storeName options.name;
  head = scriptHead where options;
  proofsOf = scriptProofs where options head.settings;

  script =
    attributes:
    runBuilder (
      phases
      // {
        tools = if phases == { } then [ ] else phaseTools;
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
if clashes != [ ] then
  throw "hookproof: ${where}: `derivationArgs` cannot set `${builtins.head clashes}`."
else if alwaysHook || options.hookStdin != false then
  proveHook where options proofsOf (_: script)
else if options.probe != { } then
  throw "hookproof: ${where}: `probe` has no effect without `hookStdin`. Use mkHook."
else
  bindProofs name unproven (proofsOf unproven)
