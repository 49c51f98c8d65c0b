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
  inherit (import ../internal/scope.nix pkgs) build strings systemProofs;

  # An entry may link to a path of the running system, such as a secret, which must never be copied to the store.
  # The proofs get such a link too.
  isOutside = source: builtins.isString source && !strings.hasPrefix "${builtins.storeDir}/" source;
  linkTo =
    target:
    derivation {
      name = strings.nameOf target;
      inherit (build) system;
      builder = build.shell;
      args = [ "-ec" ''${strings.binOutput build.coreutils}/bin/ln -s "$0" "$out"; true'' target ];
      preferLocalBuild = true;
    };
  etc = builtins.mapAttrs (
    _: file: file // { source = if isOutside file.source then linkTo file.source else file.source; }
  ) config.environment.etc;

  proofs = systemProofs (config // import ./nixSettings.nix config // { environment = config.environment // { inherit etc; }; });
in
{
  options.programs.hookproof = shared.ofMachine // { report = shared.reportOption proofs.report; };

  config = lib.mkIf config.programs.hookproof.enable {
    inherit (proofs) warnings;
    system = keep proofs.kept;
  };
}
