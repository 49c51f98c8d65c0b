# Which home files and packages the proof of one hook gets: all but the scripts that only other hooks
# name. So a change to a script reruns its own proof, and a change to what hooks share reruns them all.
{ sets, strings }:
{
  parts,
  homeFiles,
  path,
}:
let
  nameSet = names: sets.genAttrs names (_: null);
  programsOf = { command, ... }: map baseNameOf (strings.splitOn "[][:space:];&|()<>\"'`=[]+" command);
  named = nameSet (builtins.concatMap programsOf parts);

  # From writeShellApplication, writeScriptBin and the like, or from this library. A tool such as jq may be
  # one hook's command and another's helper.
  scriptName =
    package: if package ? text || package ? unproven.head then package.meta.mainProgram or package.name else "";
  packages = map (package: sets.pair (builtins.unsafeDiscardStringContext (scriptName package)) package) path;
in
part:
let
  own = nameSet (strings.wordsOf part.command ++ programsOf part);
  isKept = name: own ? ${name} || !(named ? ${name});
in
{
  homeFiles = sets.filterAttrs (target: _: isKept (baseNameOf target)) homeFiles;
  path = map (package: package.value) (builtins.filter (package: isKept package.name) packages);
}
