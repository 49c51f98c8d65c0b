# Where a home-manager configuration registers hooks. Gives the `configs`, the home's other `files`, and
# which of those are `searched` for more, unless `isWaived`.
{
  callers,
  homeFolders,
  homeGit,
  homeOptions,
  homeVariables,
  sets,
  strings,
}:
config: isWaived:
let
  inherit (builtins) any attrNames concatStringsSep filter;
  inherit (sets) concatMapAttrs only optional;
  inherit (strings) isWithin;
  inherit (config.home) homeDirectory;

  session = homeVariables config.home;

  # Without ".", ".." and spare slashes. The home itself is "".
  tidy =
    path:
    concatStringsSep "/" (
      builtins.foldl' (
        names: name:
        if name == "." then names
        else if name == ".." && names != [ ] then builtins.genList (builtins.elemAt names) (builtins.length names - 1)
        else names ++ [ name ]
      ) [ ] (strings.splitOn "/" path)
    );
  fromHome =
    path:
    let
      home = tidy homeDirectory;
      whole = tidy path;
    in
    if strings.hasPrefix "/" path && isWithin whole home then builtins.substring (builtins.stringLength home + 1) (-1) whole else whole;

  byTarget = list: builtins.listToAttrs (map (file: sets.pair (fromHome file.target) (only [ "source" "executable" "recursive" ] file)) list);
  installed = filter (file: file.enable) (builtins.attrValues config.home.file);
  # As the user wrote them, before ./homeApprovals.nix.
  files = byTarget (map (file: file // { source = file.written or file.source; }) (filter (file: !file ? isOfHookproof) installed));

  dynamic = filter (name: builtins.match ".*[$`].*" session.ofAgents.${name} != null) (attrNames session.ofAgents);
  moved =
    let
      name = builtins.head (filter (name: !isWaived name) dynamic);
    in
    if builtins.all isWaived dynamic then
      removeAttrs session.ofAgents dynamic
    else
      throw "hookproof: only a shell can tell which folder home.sessionVariables.${name} names, so its hooks cannot be proven. Write the path out, or add a waiver with `match.config = \"${name}\";`.";

  # An agent that no login shell started has no session variables, and reads its usual folder.
  usual = concatMapAttrs (
    caller: { home, ... }:
    map (folder: { inherit caller; folder = tidy folder; }) (
      [ home.folder ]
      ++ optional (home ? movedBy && moved ? ${home.movedBy.variable}) "${fromHome moved.${home.movedBy.variable}}/${home.movedBy.inner or ""}"
    )
  ) callers.agents;
  profiles = homeFolders files (map (one: one.folder) usual);
  placesOf =
    kind:
    builtins.concatMap (
      { caller, folder }: map (path: sets.pair (tidy "${folder}/${path}") caller) callers.agents.${caller}.home.${kind}
    ) (usual ++ profiles);

  options = homeOptions config.programs;
  git = homeGit options.git;

  # Where two agents share a moved folder, a file is the later one's.
  callerOfFile = builtins.foldl' (all: { name, value }: all // { ${name} = value; }) { } (placesOf "files");
  configFiles = builtins.intersectAttrs callerOfFile files;

  # Where the agent finds a file, as its profile spells that: some places it does not read.
  placeOf =
    caller: target:
    let
      inherit (callers.agents.${caller}) home;
      isAt = path: any (one: one.caller == caller && tidy "${one.folder}/${path}" == target) usual;
    in
    builtins.foldl' (place: path: if isAt path then "~/${home.folder}/${path}" else place) null home.files;
  withPlace =
    one:
    let
      written = filter (target: one.becomes configFiles.${target}.source) (attrNames configFiles);
    in
    if one ? becomes && builtins.length written == 1 then one // { place = placeOf one.caller (builtins.head written); } else one;

  ofFiles = concatMapAttrs (
    target: file:
    optional (!options.made callerOfFile.${target} file.source) {
      label = target;
      name = baseNameOf target;
      caller = callerOfFile.${target};
      place = placeOf callerOfFile.${target} target;
      settings = if builtins.isString file.source then strings.stored file.source else file.source;
      inSession = if any (one: one.folder == dirOf target) profiles then { profile = dirOf target; } else { };
    }
  ) configFiles;

  # Only a build can look into a linked folder, so all that is left gets one search, as `probe scan --user` does it.
  otherFiles = removeAttrs files (attrNames configFiles);
  gitFolders = map session.expand git.folders;
  places = attrNames callerOfFile ++ map (place: place.name) (placesOf "folders") ++ map fromHome gitFolders;
  searched = filter (strings.overlaps places) (attrNames otherFiles);
  mustRead = filter (target: !isWaived target) searched;
  isElsewhere = gitFolders ++ git.settings != [ ] || any (strings.hasPrefix "${builtins.storeDir}/") (builtins.attrValues moved);
  ofRest = optional (mustRead != [ ] || isElsewhere) {
    label = "home";
    name = "home";
    caller = null;
    settings = {
      inherit gitFolders mustRead profiles;
      gitSettings = git.settings;
    };
    without = filter isWaived searched;
    mayHaveHooks = isElsewhere || any (target: any (file: isWithin file target) (attrNames callerOfFile)) mustRead;
  };
in
{
  inherit usual;
  installed = byTarget installed;
  env = session.plain // moved // session.ofXdg;
  targetOf = path: fromHome (builtins.unsafeDiscardStringContext (session.expand path));
  places = places ++ map (one: one.folder) (usual ++ profiles);
  agents = filter (package: package != null) options.packages;
  searched = searched ++ dynamic;
  configs = map withPlace options.configs ++ ofFiles ++ ofRest;
  files = otherFiles;
}
