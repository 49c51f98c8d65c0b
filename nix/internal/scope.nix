# Every part of the library, by the name of its file. A function takes what it needs from here as its first argument set.
pkgs:
let
  call = part: if builtins.isFunction part then part (builtins.intersectAttrs (builtins.functionArgs part) scope) else part;

  partsIn =
    folder:
    map (file: {
      name = builtins.replaceStrings [ ".nix" ] [ "" ] file;
      value = call (import (folder + "/${file}"));
    }) (builtins.filter (file: builtins.match ".*[.]nix" file != null) (builtins.attrNames (builtins.readDir folder)));

  scope =
    builtins.listToAttrs (builtins.concatMap partsIn [ ../. ../probe ./. ./config ])
    // import ../from-nixpkgs.nix pkgs
    // { callers = builtins.fromJSON (builtins.readFile ./callers.generated.json); };
in
scope
