# The library. Each file takes what it needs from `scope` as its first argument set.
{ pkgs }:
let
  call =
    file:
    let
      function = import file;
    in
    function (builtins.intersectAttrs (builtins.functionArgs function) scope);

  scope = import ./from-nixpkgs.nix pkgs // {
    strings = import ./internal/strings.nix;
    types = import ./internal/types.nix;
    readOptions = import ./internal/readOptions.nix;
    bindProofs = call ./internal/bindProofs.nix;
    checkOptions = call ./internal/checkOptions.nix;
    hookPath = call ./internal/hookPath.nix;
    mkCheck = call ./internal/mkCheck.nix;
    mkScript = call ./internal/mkScript.nix;
    prologue = call ./internal/prologue.nix;
    proveHook = call ./internal/proveHook.nix;
    runBuilder = call ./internal/runBuilder.nix;
    scriptHead = call ./internal/scriptHead.nix;
    scriptOptions = call ./internal/scriptOptions.nix;
    fetchPackage = call ./probe/fetchPackage.nix;
    probeBundle = call ./probe/bundle.nix;
    probePackages = call ./probe;
  };
in
{
  hookCheck = call ./hookCheck.nix;
  hookStdinCheck = call ./hookStdinCheck.nix;
  mkBashBin = call ./mkBashBin.nix;
  mkHook = call ./mkHook.nix;
  probe = scope.probePackages.forUsers;
  withProofs = call ./withProofs.nix;
  wrapHook = call ./wrapHook.nix;
}
