# What `nix flake check` builds, with whichever nixpkgs the flake is given.
{ pkgs, hookproof }:
let
  neverReads = hookproof.mkBashBin {
    name = "never-reads";
    text = "exit 0";
  };
in
{
  prologue-drains = hookproof.mkHook {
    name = "drains";
    text = "exit 0";
  };

  wrapper-drains = hookproof.wrapHook {
    name = "wrapped";
    hook = neverReads;
  };

  probe-refuses = derivation {
    name = "probe-refuses";
    inherit (pkgs.stdenv.buildPlatform) system;
    builder = pkgs.runtimeShell;
    args = [
      "-c"
      ''
        status=0
        ${hookproof.probe}/bin/probe --checks drain ${neverReads}/bin/never-reads >"$out" || status=$?
        printf '%s\n' "$(<"$out")"
        [[ $status == 1 && $(<"$out") == *"writer exited 141"* ]]
      ''
    ];
  };
}
