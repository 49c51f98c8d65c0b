{
  build,
  checkOptions,
  hookEntries,
  ifRunnable,
  projectSource,
  readOptions,
  runTask,
  sets,
  strings,
  types,
  verdicts,
}:
let
  spec = hookEntries.judging // {
    src = types.stored // { isVerbatim = true; };
    name = types.fileName // { default = "hooks"; };
    include = types.listOf types.string // { default = [ ]; };
    inherit (checkOptions.drain) env path;
  };
in
given:
let
  options = readOptions "proveProject" spec given;
  proofWith = defersRefusal: runTask {
    inherit defersRefusal;
    name = "${strings.storeName options.name}-check";
    script = ./builders/registered.sh;
    tools = [ build.git ];
    job = ifRunnable "the project" "leave the check out on this system" {
      inherit (options) cases standIns;
      agents = strings.binFolders (hookEntries.agentsOf options);
      inherit (projectSource options) src leftOut;
      options = sets.withoutNulls { inherit (options) failOn platforms; env = builtins.mapAttrs (_: strings.from) options.env; };
      searchPath = checkOptions.searchPath (options.path ++ [ build.git ]);
    };
  };
  proof = proofWith false;
  listing = { inherit (options) name; receipts = [ (proofWith true) ]; waived = { }; };
in
proof // { report = (verdicts { of = "project"; prefix = ""; } [ listing ]).reportOf proof; }
