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
  where = test: sets.filterAttrs (target: _: test target) files;

  # Adds what these files, and `text`, name.
  withNamed =
    text: some:
    let
      inherit (sourceText.index "${text} ${textOf some}") has;
      isNamed = target: has (baseNameOf target) && (dirOf target == "." || has (baseNameOf (dirOf target)));
    in
    some // where (target: any (isUnder target) listed || isNamed target);

  withNeighbours =
    some:
    let
      folders = attrNames (builtins.groupBy dirOf (attrNames some));
      isBeside =
        target: folder: strings.hasPrefix "${folder}/" target && (strings.hasInfix "/" folder || sourceText.isScript target);
    in
    some // where (target: any (isBeside target) folders);

  namedBy =
    text:
    let
      inherit (sourceText.index text) has;
    in
    where (target: has (baseNameOf target));

  # They set up a terminal or a desktop, which no hook has.
  isForPeople = name: builtins.match "EDITOR|VISUAL|BROWSER|TERMINAL|TERM.*|.*PAGER|LESS.*|MAN.*|LS_COLORS|LOCALE_ARCHIVE.*|NIXOS_OZONE_WL|(BAT|FZF|GTK2?|MOZ|NH|QT|STARSHIP|XCURSOR)_.*" name != null;
in
{
  # What the commands name, and what lies beside that.
  filesForCommands = commands: withNamed "" (withNeighbours (namedBy (toString commands)));

  # Where only a build can tell the commands, they are among what the config and the agents' folders name.
  filesForWhole =
    text:
    let
      placed = where (target: any (place: isUnder target place || isUnder place target) places);
      isHidden = any (file: sourceText.isOpaque file.source) (attrValues placed);
      mayRun = target: sourceText.isScript target || files.${target}.executable == true || strings.hasInfix "/bin/" "/${target}/";
      named = withNamed text (placed // namedBy text // (if isHidden then where mayRun else { }));
    in
    withNamed "" (withNeighbours (removeAttrs named (attrNames placed)) // placed);

  variablesFor =
    text: { homeFiles, path, ... }:
    let
      own = "${text} ${textOf homeFiles}";
      inOwn = sourceText.index own;
      called = filter (package: (package ? text || package ? readsVariables) && inOwn.has (package.meta.mainProgram or package.name)) path;
      whole = if called == [ ] then inOwn else sourceText.index (toString ([ own ] ++ map (sourceText.of "") called));
    in
    sets.filterAttrs (name: value: (whole.has name || whole.isPartial && !isForPeople name) && value != null) variables;
}
