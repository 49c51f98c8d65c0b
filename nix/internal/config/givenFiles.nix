# Which entries of a home a proof gets. With all of them, it would rerun for each dotfile.
{ sets, strings }:
{
  files,
  # The targets, or folders of them, that every proof gets.
  places,
  # From a path as a command spells it to a target.
  targetOf,
}:
# The config's text. Null, where only a build can read it, gives every entry.
text:
let
  words = strings.splitOn "[[:space:];&|()<>`=,\\]+" (builtins.replaceStrings [ "\\\"" "\"" "'" ] [ "" " " "" ] text);
  named = map targetOf (builtins.filter (word: builtins.match "[~$/].*" word != null) words);
  # These hold the files of every program.
  withFolder = target: if builtins.elem (dirOf target) [ "." ".config" "/" "/etc" ] then target else dirOf target;
  given = builtins.filter (place: !builtins.elem place [ "" "/" ]) (places ++ map withFolder named);
in
if text == null then files else sets.filterAttrs (target: _: strings.overlaps given target) files
