# The few functions of nixpkgs' lib that the example and the tests call. The library itself uses none.
rec {
  genAttrs =
    names: function: builtins.listToAttrs (map (name: { inherit name; value = function name; }) names);
  getBin =
    package: if package.outputSpecified or false then package else package.bin or package.out or package;
  getExe = package: "${getBin package}/bin/${package.meta.mainProgram}";
  makeBinPath = packages: builtins.concatStringsSep ":" (map (package: "${getBin package}/bin") packages);
}
