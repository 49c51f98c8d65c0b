let
  inherit (builtins)
    concatStringsSep
    isList
    isPath
    replaceStrings
    split
    substring
    ;
in
rec {
  # Unlike toString, this copies a path to the store, so that a build can see it.
  from = value: if isPath value then "${value}" else toString value;

  shellQuote = value: "'${replaceStrings [ "'" ] [ "'\\''" ] (from value)}'";

  lines = list: concatStringsSep "" (map (line: "${line}\n") list);

  # The same choice as nixpkgs' lib.getBin.
  binOutput =
    package: if package.outputSpecified or false then package else package.bin or package.out or package;

  binFolders = packages: map (package: "${binOutput package}/bin") (builtins.filter (p: p != null) packages);

  searchPath = concatStringsSep ":";

  # Any text as a name that the store accepts, with room left for a suffix.
  storeName =
    text:
    let
      parts = split "^\\.+|[^A-Za-z0-9+._?=-]+" (builtins.unsafeDiscardStringContext text);
    in
    substring 0 160 (concatStringsSep "" (map (part: if isList part then "_" else part) parts));

  # A package's name, or a file's without the hash of its store path.
  nameOf =
    value:
    let
      base = builtins.unsafeDiscardStringContext (baseNameOf value);
      afterHash = builtins.match "[0-9a-z]{32}-(.+)" base;
    in
    value.name or (storeName (if afterHash == null then base else builtins.head afterHash));
}
