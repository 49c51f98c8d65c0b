# `home.checks` for a home-manager configuration that has the options of ../../modules/home-manager.nix.
{
  configJob,
  homeConfigs,
  hookEntries,
  provenConfig,
  runTask,
  sets,
  strings,
}:
config:
let
  inherit (builtins) any attrNames filter;

  own = config.programs.hookproof;
  entries = hookEntries.read "programs.hookproof" own;
  excuses = facts: waiver: waiver.code == null && hookEntries.fits facts waiver;
  home = homeConfigs config (target: any (excuses { config = target; }) entries.waivers);

  # A proof that held every dotfile would rerun with each of them. So it gets what the commands name, what
  # lies beside that, and what the user lists.
  pickHomeFiles =
    commands:
    let
      words = sets.genAttrs (builtins.concatMap strings.wordsOf commands) (_: null);
      isNamed = target: builtins.all (word: words ? ${word}) (strings.wordsOf (baseNameOf target));
      folders = attrNames (builtins.groupBy dirOf (filter isNamed (attrNames home.files)));
      isScript = target: builtins.match ".*\\.((ba|z)?sh|py|[cm]?[jt]s|rb|pl|jq|awk)" target != null;
      isBeside =
        target: folder: strings.hasPrefix "${folder}/" target && (strings.hasInfix "/" folder || isScript target);
    in
    sets.filterAttrs (
      target: _: isNamed target || any (isBeside target) folders || any (isListed target) own.homeFiles
    ) home.files;
  isListed = target: listed: strings.hasPrefix "${listed}/" "${target}/";
  unlisted = filter (listed: !any (target: isListed target listed) (attrNames home.files)) own.homeFiles;

  # As the profile settles a clash between two packages.
  priorityOf = package: package.meta.priority or 5;
  profile = builtins.sort (a: b: priorityOf a < priorityOf b) config.home.packages;

  surroundings = {
    inherit (config.home) homeDirectory;
    homeFiles = home.files;
    env = home.variables;
    folders = filter (folder: builtins.match "[/~$].*" folder != null) config.home.sessionPath;
    path = own.path ++ profile;
  };

  found = map (one: one // { mayBeEmpty = true; }) home.configs;
  given = sets.concatMapAttrs (label: one: [ (one // { inherit label; }) ]) own.configs;
  shared = surroundings // entries // {
    inherit pickHomeFiles;
    sharesEntries = true;
  };
  proven = map (one: provenConfig (shared // one)) (found ++ given);
  unwaived = filter (one: !one.isWaived) proven;

  # A misspelt match would drop an expected decision without a word.
  wholes = map (one: one.facts) proven ++ map (target: { config = target; }) home.searched;
  waivers = filter (waiver: !any (facts: excuses facts waiver) wholes) entries.waivers;
  entriesFit = runTask {
    name = "hookproof-entries";
    script = ../../builders/config.sh;
    job = configJob (
      sets.only [ "env" "homeDirectory" ] surroundings
      // {
        homeFiles = builtins.foldl' (files: one: one.homeFiles or files) { } home.configs;
        inherit (entries) hooks;
        inherit waivers;
        configs = map (one: one.config) unwaived;
        mayBeEmpty = true;
      }
    );
  };
in
if unlisted != [ ] then
  throw "hookproof: programs.hookproof.homeFiles: home.file has nothing at `${builtins.head unlisted}`."
else
  map (one: one.result) unwaived ++ sets.optional (entries.hooks ++ waivers != [ ]) entriesFit
