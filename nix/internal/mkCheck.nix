# A derivation that builds only if the probe passes the hook. Its output is the probe's JSON report.
{
  checkOptions,
  hookPath,
  ifRunnable,
  probePackages,
  runBuilder,
  strings,
  types,
}:
{
  checks,
  hook,
  name ? null,
  args,
  path,
  caller ? null,
  event ? null,
  payload ? null,
  ignore ? [ ],
  # Any other option of the probe.
  ...
}@given:
let
  hookName = if name == null then strings.nameOf hook else strings.storeName name;

  inlinePayload = payload != null && !types.isStringLike payload;

  flags = (import ./optionSchema.nix).flagsOf (
    removeAttrs given [ "payload" ] // { payloadFile = if inlinePayload then "payload.json" else payload; }
  );

  howToWaive = ''
    `probe.waive = "REASON";` on a hook,
    or `{ waive = "REASON"; }` in place of the check in withProofs'';
in
runBuilder {
  name = "${hookName}-${if checks == "drain" then "stdin-check" else "contract-check"}";
  script = ../builders/check.sh;
  args = [ (toString (builtins.length flags)) ] ++ flags ++ map strings.from args;
  hook = hookPath hook;
  probe = ifRunnable hookName howToWaive "${probePackages.forChecks}/bin/probe";
  findProgram = ../builders/find-program.sh;
  hookSearchPath = checkOptions.searchPath path;
  payload = if inlinePayload then builtins.toJSON payload else "";
  passAsFile = [ "payload" ];
  marker = {
    role = "check";
    hook = hookPath hook;
    inherit checks caller event;
    ignored = ignore;
  };
}
