# A proof cannot depend on the derivation that depends on it, so there are three:
#   unproven hook -> its checks -> shipped hook, the same bytes
{
  bindProofs,
  checkOptions,
  mkCheck,
  readOptions,
  sourceText,
  strings,
  types,
}:
let
  spec = checkOptions.drain // checkOptions.contract // {
    waive = types.nullOr types.reason // { default = null; };
  };
in
# `mkUnproven` takes the checks' options, then attributes for the derivation that writes bin/NAME.
# `moreProofs` takes that derivation.
where: options: moreProofs: mkUnproven:
let
  name = strings.storeName options.name;
  probe = readOptions "${where}: probe" spec options.probe;
  hasPrologue = options.hookStdin != false;

  unproven =
    mkUnproven probe {
      name = "${name}-unproven";
      marker = {
        role = "hook";
        program = "bin/${options.name}";
        prologue = hasPrologue;
      };
    }
    // {
      inherit (options) passthru;
      readsVariables = sourceText.variablesIn (options.text or (sourceText.of "" options.hook));
      meta = { mainProgram = options.name; } // options.meta;
    };

  check =
    accepted: settings:
    if probe.waive != null then
      { inherit (probe) waive; }
    else
      mkCheck (
        builtins.intersectAttrs accepted probe
        // settings
        // {
          inherit name;
          prefix = "probe.";
          hook = "${unproven}/bin/${options.name}";
        }
      );

  # No gate in the body can come before the prologue, so there is no need to try them.
  drained = check checkOptions.drain {
    checks = "drain";
    sourceHints = !hasPrologue;
  };
  contract = check (checkOptions.drain // checkOptions.contract) { checks = "all"; };

  needCaller = builtins.filter (key: probe.${key} != checkOptions.contract.${key}.default) (
    builtins.attrNames checkOptions.contract
  );
in
if probe.caller == null && needCaller != [ ] then
  throw "hookproof: ${where}: `probe.${builtins.head needCaller}` has no effect without `probe.caller`."
else
  bindProofs name unproven (
    {
      hookStdinCheck = drained;
      stdinDrained = drained;
    }
    // (if probe.caller == null then { } else { hookCheck = contract; })
    // moreProofs unproven
  )
