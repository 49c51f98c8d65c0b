# The prologue's text for a `hookStdin` argument, and the `probe` argument beside it.
{
  host,
  readOptions,
  strings,
  types,
}:
let
  tool = name: strings.shellQuote "${strings.binOutput host.coreutils}/bin/${name}";
  fill = text: values: builtins.replaceStrings (builtins.attrNames values) (builtins.attrValues values) text;

  # Drops blank lines, comments and indentation, which bash would read in every run, as src/hook/wrapper.ts does.
  compact = text: strings.lines (builtins.filter isNeeded (map unindent (strings.splitOn "\n" text)));
  unindent = line: builtins.head (builtins.match " *(.*)" line);
  isNeeded = line: builtins.match "[^#].*|# (shellcheck |hookproof's prologue:).*" line != null;

  source = fill (builtins.readFile ../../shell/prologue.sh) {
    "@rare@" = builtins.readFile ../../shell/prologue-rare.sh;
  };
  template = fill (compact source) {
    "@cat@" = tool "cat";
    "@head@" = tool "head";
    "@rm@" = tool "rm";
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
    failClosed = types.bool // { default = builtins.elem (probe.expect or null) [ "deny" "ask" ]; };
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
