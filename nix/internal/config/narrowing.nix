# A proof that held every dotfile and session variable would rerun with each of them. These give it those
# that its hooks can be seen to use.
{
  sets,
  sourceText,
  strings,
}:
{
  files,
  variables,
  # The targets that the user lists, and the folders in which agents and git keep their things.
  listed,
  places,
}:
let
  inherit (builtins) any attrNames attrValues filter;

  texts = builtins.mapAttrs (target: file: sourceText.of target file.source) files;
  textOf = some: toString (attrValues (builtins.intersectAttrs some texts));
  isUnder = target: folder: strings.hasPrefix "${folder}/" "${target}/";
  tailOf = target: if dirOf target == "." then target else "${baseNameOf (dirOf target)}/${baseNameOf target}";

  # Adds what these files, and `text`, name.
  withNamed =
    text: some:
    let
      whole = "${text} ${textOf some}";
    in
    some // sets.filterAttrs (target: _: any (isUnder target) listed || strings.hasInfix (tailOf target) whole) files;
in
{
  # What the commands name, and what lies beside that.
  filesForCommands =
    commands:
    let
      words = sets.genAttrs (builtins.concatMap strings.wordsOf commands) (_: null);
      isNamed = target: builtins.all (word: words ? ${word}) (strings.wordsOf (baseNameOf target));
      folders = attrNames (builtins.groupBy dirOf (filter isNamed (attrNames files)));
      isBeside =
        target: folder: strings.hasPrefix "${folder}/" target && (strings.hasInfix "/" folder || sourceText.isScript target);
    in
    withNamed "" (sets.filterAttrs (target: _: isNamed target || any (isBeside target) folders) files);

  # Where only a build can tell the commands, any script may be one of them.
  filesForWhole =
    text:
    let
      isPlaced = target: any (place: isUnder target place || isUnder place target) places;
      mayRun = target: file: sourceText.isScript target || file.executable == true || strings.hasInfix "/bin/" "/${target}/";
    in
    withNamed text (withNamed text (sets.filterAttrs (target: file: isPlaced target || mayRun target file) files));

  variablesFor =
    text: { homeFiles, path, ... }:
    let
      own = "${text} ${textOf homeFiles}";
      scripts = filter (package: package ? text || package ? readsVariables) path;
      called = filter (package: strings.hasInfix (package.meta.mainProgram or package.name) own) scripts;
      whole = toString ([ own ] ++ map (sourceText.of "") called);
    in
    sets.filterAttrs (name: _: strings.hasInfix name whole) variables;
}
