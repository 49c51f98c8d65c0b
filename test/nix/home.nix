# The module's `home.checks` for some home-manager options. The module system is left out: it only merges
# these values and fills in the defaults below.
pkgs: given:
let
  lib = {
    mkOption = option: option;
    mkEnableOption = _: { default = false; };
    mkIf = condition: value: if condition then value else { home.checks = [ ]; };
  };
  module = import ../../nix/modules/home-manager.nix { inherit config lib pkgs; };

  config = {
    programs = given.programs or { } // {
      hookproof =
        builtins.mapAttrs (_: option: option.default) module.options.programs.hookproof
        // given.programs.hookproof or { };
    };
    home = {
      homeDirectory = "/home/me";
      packages = [ ];
      sessionPath = [ ];
      sessionVariables = { };
    }
    // given.home or { }
    // {
      file = builtins.mapAttrs (
        target: file:
        {
          inherit target;
          enable = true;
          executable = null;
          recursive = false;
        }
        // file
      ) given.home.file or { };
    };
  };
in
module.config.home.checks
