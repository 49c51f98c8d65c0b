# Flake checks that prove the repository's hooks, and give git-hooks.nix two entries. They fit devenv's `git-hooks.hooks` too.
# An entry gets file names and no event, so `valid-json` needs no prologue.
# `pre-push` keeps the scan out of the `pre-commit` check, whose sandbox lacks your machine's programs.
{ git-hooks, hookproof, lib, pkgs, self, system }:
let
  inherit (hookproof.lib.mkLib pkgs) mkBashBin probe proveProject;
  valid-json = mkBashBin {
    name = "valid-json";
    runtimeInputs = [ pkgs.jq ];
    inheritPath = false;
    text = ''jq empty "$@"'';
  };
in
{
  hooks = proveProject { src = self; path = [ pkgs.jq ]; };
  pre-commit = git-hooks.lib.${system}.run {
    src = self;
    hooks.valid-json = { enable = true; entry = lib.getExe valid-json; files = "[.]json$"; };
    hooks.hookproof = {
      enable = true;
      entry = "${lib.getExe probe} scan";
      pass_filenames = false;
      always_run = true;
      stages = [ "pre-push" ];
    };
  };
}
