# The prologue's text for a `hookStdin` argument, and the `probe` argument beside it.
{
  host,
  readOptions,
  strings,
  types,
}:
let
  tool = name: strings.shellQuote "${strings.binOutput host.coreutils}/bin/${name}";
  withTools = file: fill (builtins.readFile file) {
    "@cat@" = tool "cat";
    "@head@" = tool "head";
    "@rm@" = tool "rm";
  };
  fill = text: values: builtins.replaceStrings (builtins.attrNames values) (builtins.attrValues values) text;

  template = fill (withTools ../../shell/prologue.sh) {
    "@rare@" = strings.shellQuote (withTools ../../shell/prologue-rare.sh);
  };

  # toJSON may use an exponent, which bash cannot read; toString gives six decimals.
  number = value: if value == null then "''" else toString value;

  bytes = types.type "a whole number of bytes" (value: builtins.isInt value && value >= 0);
  idle = types.type "a number of seconds from 0.001 to 1000000" (
    value: types.seconds.accepts value && value >= 0.001 && value <= 1000000
  );

  spec = probe: {
    cap = types.nullOr bytes // { default = null; };
    idleSeconds = types.nullOr idle // { default = 5; };
    failClosed = types.bool // { default = probe.expect or null == "deny"; };
  };
in
where: hookStdin: probe:
let
  options = readOptions "${where}: hookStdin" (spec probe) (if hookStdin == true then { } else hookStdin);
  values = {
    "@cap@" = number options.cap;
    "@idleSeconds@" = number options.idleSeconds;
    "@failClosed@" = if options.failClosed then "1" else "''";
  };
in
if hookStdin == false then "" else fill template values
