# Only options are here. ../internal/config/homeChecks.nix does the work, and checks the entries' keys.
{
  config,
  lib,
  pkgs,
  ...
}:
let
  inherit (lib) mkOption types;

  listOption =
    type: description:
    mkOption {
      type = types.listOf type;
      default = [ ];
      inherit description;
    };
  nullOption =
    type: description:
    mkOption {
      type = types.nullOr type;
      default = null;
      inherit description;
    };

  configFile.options = {
    caller = mkOption {
      type = types.enum (builtins.fromJSON (builtins.readFile ../internal/callers.generated.json)).names;
      description = "The program that reads the config.";
    };
    settings = mkOption {
      type = types.either types.path types.attrs;
      description = "The config: a file, a plugin's or git's hooks folder, or an attribute set.";
    };
    name = nullOption types.str "The file's name, where its own does not end in `.json` or `.toml`.";
    project = nullOption types.path "The folder that the commands' project paths lead into.";
  };
in
{
  options.programs.hookproof = {
    enable = lib.mkEnableOption "a proof of every registered agent and git hook, as an input of the home's build";
    hooks = listOption types.attrs "Settings for the hooks that each entry's `match` fits.";
    waivers = listOption types.attrs "Hooks or findings to let pass, each with a `match` and a `reason`.";
    path = listOption types.package "Packages that hooks find on this machine, beyond {option}`home.packages`.";
    homeFiles = listOption types.str "Targets of {option}`home.file` that hooks use, and no command names.";
    configs = mkOption {
      type = types.attrsOf (types.submodule configFile);
      default = { };
      description = "Further configs to prove, such as one that an activation script installs.";
    };
  };

  config = lib.mkIf config.programs.hookproof.enable {
    home.checks = (import ../internal/scope.nix pkgs).homeChecks config;
  };
}
