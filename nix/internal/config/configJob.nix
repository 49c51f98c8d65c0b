# The job that src/nix/build/config/job.ts describes.
{
  checkOptions,
  hookEntries,
  strings,
}:
let
  forJob = builtins.mapAttrs (_: file: file // { source = strings.stored file.source; });
in
{
  configs,
  hooks ? [ ],
  waivers ? [ ],
  homeFiles ? { },
  homeDirectory ? null,
  project ? null,
  path ? [ ],
  # Folders that come before the packages on PATH, and may lie under the home.
  folders ? [ ],
  env ? { },
  standIns ? [ ],
  agents ? [ ],
  cases ? [ ],
  prefix ? "",
  isPart ? false,
  mayBeEmpty ? false,
  isWaived ? false,
  proofCount ? null,
  sharesEntries ? false,
}:
{
  inherit
    cases
    homeDirectory
    isPart
    isWaived
    mayBeEmpty
    prefix
    proofCount
    sharesEntries
    standIns
    waivers
    ;
  configs = map (config: config // (if config ? files then { files = forJob config.files; } else { })) configs;
  agents = strings.binFolders agents;
  hooks = map hookEntries.ruleForJob hooks;
  homeFiles = forJob homeFiles;
  project = if project == null then null else strings.stored project;
  searchPath = strings.searchPath (folders ++ [ (checkOptions.searchPath path) ]);
  env = builtins.mapAttrs (_: strings.from) env;
}
