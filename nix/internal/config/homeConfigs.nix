# Where a home-manager configuration registers hooks. Gives the `configs`, the home's other `files`, and
# which of those are `searched` for more, unless `isWaived`.
{
  callers,
  homeOptions,
  sets,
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
  variables = moved // session.ofXdg;

  # An agent that no login shell started has no session variables, and reads its usual folder.
  placesOf =
    kind:
    concatMapAttrs (
      caller: { home, ... }:
      let
        isMoved = home ? movedBy && moved ? ${home.movedBy.variable};
        folders = [ home.folder ] ++ optional isMoved "${fromHome moved.${home.movedBy.variable}}/${home.movedBy.inner or ""}";
      in
      builtins.concatMap (folder: map (path: sets.pair (tidy "${folder}/${path}") caller) home.${kind}) folders
    ) callers.agents;

  options = homeOptions config.programs;
  inherit (options) git;

  # Where two agents share a moved folder, a file is the later one's.
  callerOfFile = builtins.foldl' (all: { name, value }: all // { ${name} = value; }) { } (placesOf "files");
  configFiles = builtins.intersectAttrs callerOfFile files;

  ofFiles = concatMapAttrs (
    target: file:
    optional (!options.made callerOfFile.${target} file.source) {
      label = target;
      name = baseNameOf target;
      caller = callerOfFile.${target};
      settings = if builtins.isString file.source then strings.stored file.source else file.source;
    }
  ) configFiles;

  # Only a build can look into a linked folder, so all that is left gets one search, as `probe scan --user` does it.
  otherFiles = removeAttrs files (attrNames configFiles);
  gitHooks = if git.hooks or { } == { } then git.iniContent.core.hooksPath or null else null;
  places =
    attrNames callerOfFile
    ++ map (place: place.name) (placesOf "folders")
    ++ optional (gitHooks != null) (fromHome (session.expand gitHooks));
  searched = filter (target: any (place: isWithin target place || isWithin place target) places) (attrNames otherFiles);
  mustRead = filter (target: !isWaived target) searched;

  isMovedToStore = any (strings.hasPrefix "${builtins.storeDir}/") (builtins.attrValues moved);

  ofRest = optional (mustRead != [ ] || gitHooks != null || isMovedToStore) {
    label = "home";
    name = "home";
    caller = null;
    settings = { inherit gitHooks mustRead; };
    homeFiles = removeAttrs otherFiles (filter isWaived searched);
  };
in
{
  inherit variables;
  searched = searched ++ dynamic;
  configs = options.configs ++ ofFiles ++ ofRest;
  files = otherFiles;
}
