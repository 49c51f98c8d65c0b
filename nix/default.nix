{ pkgs }:
let
  scope = import ./internal/scope.nix pkgs;
in
{
  inherit (scope)
    hookCheck
    hookStdinCheck
    mkBashBin
    mkHook
    promoteNamedTests
    promoteTests
    proveConfig
    withProofs
    wrapHook
    ;
  probe = scope.probePackages.forUsers;
}
