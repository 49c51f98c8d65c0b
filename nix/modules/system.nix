# The module of NixOS and of nix-darwin. `keep` gives the settings that put derivations in a system's closure.
keep:
{
  config,
  lib,
  pkgs,
  ...
}:
let
  shared = import ./options.nix lib;
  proofs = (import ../internal/scope.nix pkgs).systemProofs config;
in
{
  options.programs.hookproof = shared.ofMachine // { report = shared.reportOption proofs.report; };

  config = lib.mkIf config.programs.hookproof.enable {
    inherit (proofs) warnings;
    system = keep proofs.kept;
  };
}
