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
  env,
  envCases,
  path,
  sizes,
  timeout,
  sourceHints ? true,
  caller ? null,
  event ? null,
  matcher ? null,
  payload ? null,
  expect ? null,
  ignore ? [ ],
}:
let
  hookName = if name == null then strings.nameOf hook else strings.storeName name;

  # With "=", a value that begins with a dash stays a value.
  each = flag: map (value: "--${flag}=${strings.from value}");
  optional = flag: value: each flag (if value == null then [ ] else [ value ]);

  inlinePayload = payload != null && !types.isStringLike payload;

  flags = builtins.concatLists [
    (optional "checks" checks)
    (each "size" sizes)
    (each "env" (map (key: "${key}=${strings.from env.${key}}") (builtins.attrNames env)))
    (each "env-case" envCases)
    (optional "timeout" (if timeout == null then null else builtins.toJSON timeout))
    (optional "caller" caller)
    (optional "event" event)
    (optional "matcher" matcher)
    (optional "payload" (if inlinePayload then "payload.json" else payload))
    (optional "expect" expect)
    (each "ignore" ignore)
    (if sourceHints then [ ] else [ "--no-source-hints" ])
  ];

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
