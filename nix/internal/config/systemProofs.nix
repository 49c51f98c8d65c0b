# The proofs of a NixOS or nix-darwin configuration: the agents' managed settings in `environment.etc`.
{
  callers,
  homeVariables,
  host,
  moduleProofs,
  sets,
  strings,
}:
config:
let
  inherit (builtins) any attrValues filter;

  module = moduleProofs config.programs.hookproof;
  files = builtins.listToAttrs (
    map (file: sets.pair "/etc/${file.target}" {
      inherit (file) source;
      executable = if file.mode or "symlink" == "symlink" then null else builtins.match "0?[1357].." file.mode != null;
      recursive = false;
    }) (filter (file: file.enable) (attrValues config.environment.etc))
  );

  agents = sets.filterAttrs (_: agent: agent ? managed) callers.agents;
  fits = managed: target: any (name: builtins.match "${managed.folder}/${builtins.replaceStrings [ "*" ] [ "[^/]*" ] name}" target != null) managed.files;
  configs = sets.concatMapAttrs (
    caller: { managed, ... }:
    sets.concatMapAttrs (
      target: { source, ... }:
      sets.optional (fits managed target) {
        inherit caller;
        label = target;
        name = baseNameOf target;
        settings = if builtins.isString source then strings.stored source else source;
      }
    ) files
  ) agents;

  # A folder that is linked whole cannot be looked into here.
  linked = filter (folder: files ? ${folder} && !module.isWaived folder) places;
  places = map (agent: agent.managed.folder) (attrValues agents);
  unread = filter (one: host.isDarwin && agents.${one.caller}.managed ? onMac) configs;

  proofs = module.prove {
    inherit configs places;
    searched = places;
    files = removeAttrs files (map (one: one.label) configs);
    packages = config.environment.systemPackages;
    env = (homeVariables {
      homeDirectory = "~";
      sessionVariables = config.environment.variables or { };
    }).plain;
    isSandboxed = config.nix.settings.sandbox or false != false;
  };
in
proofs
// {
  warnings =
    proofs.warnings
    ++ map (folder: "hookproof: ${folder} is linked as a whole, so its hooks are not proven. Name its config in programs.hookproof.configs.") linked
    ++ map (one: "hookproof: on macOS, ${one.label} is not read. Its agent looks in ${agents.${one.caller}.managed.onMac}.") unread;
}
