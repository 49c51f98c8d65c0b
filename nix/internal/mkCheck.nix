# A derivation that builds only if the probe passes the hook. Its output is the probe's JSON report.
{
  build,
  checkOptions,
  hookPath,
  ifRunnable,
  optionSchema,
  runTask,
  sets,
  strings,
  types,
}:
{
  checks,
  hook,
  name ? null,
  args,
  path,
  env,
  caller ? null,
  event ? null,
  payload ? null,
  ignore ? [ ],
  standIns,
  opensGates ? checks == "all",
  # What comes before an option's name, as the user writes it.
  prefix ? "",
  # Any other option of the probe.
  ...
}@given:
let
  hookName = if name == null then strings.nameOf hook else strings.storeName name;
  isFile = payload != null && types.isStringLike payload;
  options = optionSchema.onlyProbeOptions given // {
    env = builtins.mapAttrs (_: strings.from) env;
    payload = if isFile then null else payload;
    payloadFile = if isFile then strings.from payload else null;
  };
  howToWaive = ''
    `probe.waive = "REASON";` on a hook,
    or `{ waive = "REASON"; }` in place of the check in withProofs'';
in
runTask {
  name = "${hookName}-${if checks == "drain" then "stdin-check" else "contract-check"}";
  script = ../builders/check.sh;
  # For the scratch repository of a hook that asks git.
  tools = sets.optional (checks == "all") build.git;
  hook = hookPath hook;
  findProgram = ../builders/find-program.sh;
  job = ifRunnable hookName howToWaive {
    inherit opensGates prefix standIns;
    args = map strings.from args;
    options = sets.withoutNulls options;
    searchPath = checkOptions.searchPath path;
  };
  marker = {
    role = "check";
    hook = hookPath hook;
    inherit checks caller event;
    ignored = ignore;
  };
}
