# Where home-manager's settings for git register hooks, beside `programs.git.hooks`.
{ sets, strings }:
git:
let
  inherit (builtins) concatMap isList;
  inherit (sets) concatMapAttrs;

  fragments = [ (git.iniContent or { }) ] ++ (if isList (git.settings or null) then git.settings else [ ]);
  valuesOf = section: keys: concatMap (one: builtins.attrValues (sets.only keys (one.${section} or { }))) fragments;

  # git's keys are written as `hook.NAME` or as `"hook \"NAME\""`.
  hooksIn =
    fragment:
    concatMapAttrs (name: keys: [ (sets.pair name keys) ]) (sets.filterAttrs (_: sets.isRecord) (fragment.hook or { }))
    ++ concatMapAttrs (
      section: keys:
      let
        name = builtins.match "hook[ .]\"?([^\"]+)\"?" section;
      in
      sets.optional (name != null) (sets.pair (builtins.head name) keys)
    ) fragment;
  textOf = value: if builtins.isBool value then builtins.toJSON value else strings.from value;
  settingsOf =
    { name, value }:
    concatMapAttrs (key: items: map (item: [ "hook.${name}.${key}" (textOf item) ]) (sets.toList items)) value;
in
{
  # home-manager points core.hooksPath at `programs.git.hooks`, which have proofs of their own.
  folders =
    map strings.from (if git.hooks or { } == { } then valuesOf "core" [ "hooksPath" "hookspath" ] else [ ])
    ++ map (folder: "${strings.from folder}/hooks") (valuesOf "init" [ "templateDir" "templatedir" ]);
  settings = concatMap settingsOf (concatMap hooksIn fragments);
}
