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

  # A path as a string that names its copy in the store, whatever its file is called.
  stored =
    value:
    if isPath value || !builtins.hasContext "${value}" then
      builtins.path {
        path = value;
        name = nameOf value;
      }
    else
      "${value}";

  # It can be read without a build.
  isSource = value: isPath value || builtins.all (use: builtins.attrNames use == [ "path" ]) (builtins.attrValues (builtins.getContext "${value}"));

  hasPrefix = prefix: text: substring 0 (builtins.stringLength prefix) text == prefix;
  isWithin = inner: outer: hasPrefix "${outer}/" "${inner}/";

  # Whether one of these paths holds `path`, or lies in it.
  overlaps = paths: path: builtins.any (other: isWithin path other || isWithin other path) paths;
  hasInfix = infix: text: replaceStrings [ infix ] [ "" ] text != text;

  # The text between the matches of a pattern, without empty pieces.
  splitOn =
    pattern: text:
    builtins.filter (part: !isList part && part != "") (split pattern (builtins.unsafeDiscardStringContext text));

  # A command's words and path components, without store hashes. As src/nix/build/config/job.ts has them.
  wordsOf =
    text:
    splitOn "[][:space:]!-*,/:-@[\\^`{-~]+" (concatStringsSep "/" (splitOn "/[0-9a-z]{32}-" text));

  # A command without what ../wrapConfig.nix puts around it, for a name. src/hook/target.ts undoes its quotes too.
  unwrapped =
    command:
    let
      found = builtins.match "[^ ]*/hookproof-prologue (ba)?sh -c '(.*)'" command;
    in
    if found == null then command else builtins.elemAt found 1;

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
