# A stand-in for nixpkgs, for a Debian machine that cannot reach the real one. Its packages are this
# machine's programs copied into store paths, under nixpkgs' names and with the same outputs.
{
  system ? builtins.currentSystem,
  overlays ? [ ],
  config ? { },
  # Where the programs come from. flake.nix passes its inputs, since pure evaluation cannot read these.
  machine ? import ./machine.nix,
}@arguments:
let
  platform = {
    inherit system;
    isLinux = builtins.match ".*-linux" system != null;
    isDarwin = builtins.match ".*-darwin" system != null;
    canExecute = other: other.system == system;
  };

  base = import ./packages.nix { inherit system machine; } // {
    lib = import ./lib.nix;
    buildPackages = pkgs;
    stdenv = {
      buildPlatform = platform;
      hostPlatform = platform;
    };
    extend = overlay: import ./. (arguments // { overlays = overlays ++ [ overlay ]; });
  };

  pkgs = builtins.foldl' (previous: overlay: previous // overlay pkgs previous) base overlays;
in
pkgs
