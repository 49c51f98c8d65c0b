{
  config,
  lib,
  pkgs,
  ...
}@arguments:
let
  shared = import ./options.nix lib;
  proofs = (import ../internal/scope.nix pkgs).homeProofs config (import ./nixSettings.nix (arguments.osConfig or null));
in
{
  options.programs.hookproof = shared.ofMachine // {
    homeFiles = shared.listOption lib.types.str "Targets of {option}`home.file` that hooks use, and no command or script names.";
    real = lib.mkEnableOption "runs of each enabled agent's own `package`, which attempts the cases against a mock model";
    report = shared.reportOption proofs.report;
  };

  config = lib.mkIf config.programs.hookproof.enable {
    inherit (proofs) warnings;
    home = {
      inherit (proofs) checks;
      extraDependencies = proofs.kept;
    };
  };
}
