# Where a home-manager configuration registers hooks. Gives the `configs`, the home's other `files`, and
# which of those are `searched` for more, unless `isWaived`.
{
  callers,
  homeFolders,
  homeGit,
  homeOptions,
  sets,
  sourceText,
  strings,
}:
config: isWaived:
let
  inherit (builtins) any attrNames concatStringsSep filter;
  inherit (sets) concatMapAttrs only optional;
  inherit (config.home) homeDirectory;

  session = import ./homeVariables.nix { inherit callers sets strings; } config.home;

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
  isWithin = inner: outer: strings.hasPrefix "${outer}/" "${inner}/";

  files = builtins.listToAttrs (
    map (file: sets.pair (fromHome file.target) (only [ "source" "executable" "recursive" ] file)) (
      filter (file: file.enable) (builtins.attrValues config.home.file)
    )
  );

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
  searched = filter (target: any (place: isWithin target place || isWithin place target) places) (attrNames otherFiles);
  mustRead = filter (target: !isWaived target) searched;
  isElsewhere = gitFolders ++ git.settings != [ ] || any (strings.hasPrefix "${builtins.storeDir}/") (builtins.attrValues moved);
  mayHaveHooks =
    target:
    let
      inherit (files.${target}) source;
    in
    sourceText.isOpaque source || strings.hasInfix "hooks" (sourceText.of target source);
  ofRest = optional (mustRead != [ ] || isElsewhere) {
    label = "home";
    name = "home";
    caller = null;
    settings = {
      inherit gitFolders mustRead profiles;
      gitSettings = git.settings;
    };
    without = filter isWaived searched;
    mayHaveHooks =
      git.settings != [ ]
      || any (strings.hasPrefix "${builtins.storeDir}/") (gitFolders ++ builtins.attrValues moved)
      || any (target: mayHaveHooks target || any (folder: isWithin target (fromHome folder) || isWithin (fromHome folder) target) gitFolders) mustRead;
  };
in
{
  env = moved // session.ofXdg;
  variables = session.plain;
  places = places ++ filter (folder: folder != "") (map (one: one.folder) (usual ++ profiles));
  agents = filter (package: package != null) options.packages;
  searched = searched ++ dynamic;
  configs = map withPlace options.configs ++ ofFiles ++ ofRest;
  files = otherFiles;
}
