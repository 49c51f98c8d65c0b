# The options that the modules share. The library checks the keys of their entries.
lib:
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
  readJson = file: builtins.fromJSON (builtins.readFile file);

  configFile.options = {
    caller = mkOption {
      type = types.enum (readJson ../internal/callers.generated.json).names;
      description = "The program that reads the config.";
    };
    settings = mkOption {
      type = types.either types.path types.attrs;
      description = "The config: a file, a plugin's or git's hooks folder, or an attribute set.";
    };
    name = nullOption types.str "The file's name, where its own does not end in `.json` or `.toml`.";
    project = nullOption types.path "The folder that the commands' project paths lead into.";
  };

  ofEvery = {
    cases = listOption types.attrs "What an agent tries, and what must come of it under the whole config.";
    failOn = nullOption (types.enum (readJson ../internal/options.generated.json).rule.failOn.enum) "What fails the build: an error, an error that does harm, or a warning too.";
    platforms = nullOption (types.listOf (types.enum (readJson ../internal/options.generated.json).rule.platforms.items.enum)) "Where the hooks must work, if not only on this system.";
    standIns = listOption types.str "Further programs that only your desktop has. A stand-in takes the place of each.";
    path = listOption types.package "Further packages that hooks find on their PATH.";
  };
in
{
  inherit listOption ofEvery;

  reportOption =
    report:
    mkOption {
      type = types.package;
      readOnly = true;
      default = report;
      defaultText = "a text file";
      description = "A list of every hook with its verdict and warnings.";
    };

  ofMachine = ofEvery // {
    enable = lib.mkEnableOption "a proof of every registered hook, as an input of the build";
    pins = nullOption types.path "A hookproof-pins.json from `probe init`, to which the hooks are held.";
    hooks = listOption types.attrs "Settings for the hooks that each entry's `match` fits.";
    waivers = listOption types.attrs "Hooks or findings to let pass, each with a `match` and a `reason`.";
    configs = mkOption {
      type = types.attrsOf (types.submodule configFile);
      default = { };
      description = "Further configs to prove, such as one that an activation script installs.";
    };
    warnWithoutSandbox = mkOption {
      type = types.bool;
      default = true;
      description = "Whether to warn, on macOS, that a build with no sandbox really runs the hooks.";
    };
  };
}
